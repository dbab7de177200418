#ifndef RANKBOUND_CLIENT_CLI_FILES_H_
#define RANKBOUND_CLIENT_CLI_FILES_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/cpp/byte_source.h"

// Each of these throws Failure. The path "-" is standard input or output.
namespace rankbound::cli {

std::unique_ptr<client::ByteSource> OpenInput(const std::string& path);
// A table may be several files, or directories of parts.
using TablePaths = std::vector<std::string>;
std::unique_ptr<client::ByteSource> OpenTable(const TablePaths& paths);
std::string ReadFile(const std::string& path);
// What a report calls the file.
std::string ShownName(const TablePaths& paths);

// Call it before long work whose result goes to `path`. An empty path passes.
void CheckWritable(const std::string& path);
// A file that is already there stays whole until the new one is.
void WriteFile(const std::string& path, std::string_view bytes);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_FILES_H_
