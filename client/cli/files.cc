#include "client/cli/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "client/cli/failure.h"
#include "client/cli/output.h"
#include "client/cpp/table_parts.h"
#include "core/table/text.h"

namespace rankbound::cli {
namespace {

[[noreturn]] void FailToWrite(const std::string& path, int error) {
  FailUsage(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

bool WriteInPlace(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  return file.good();
}

}  // namespace

std::unique_ptr<client::ByteSource> OpenInput(const std::string& path) {
  return OrFail(client::ByteSource::FromFile(path));
}

std::string ReadFile(const std::string& path) {
  const auto source = OpenInput(path);
  std::string bytes;
  std::string piece;
  do {
    OrFail(source->Read(1 << 16, piece));
    bytes += piece;
  } while (!piece.empty());
  return bytes;
}

std::unique_ptr<client::ByteSource> OpenTable(const TablePaths& paths) {
  return OrFail(client::TableOfParts(paths));
}

std::string ShownName(const TablePaths& paths) {
  const std::string first = paths[0] == "-" ? "standard input" : ToUtf8(paths[0]);
  return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
}

void CheckWritable(const std::string& path) {
  if (path.empty() || path == "-") return;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) FailToWrite(path, EISDIR);
  const auto place = std::filesystem::exists(path, ignored)
                         ? std::filesystem::path(path)
                         : std::filesystem::absolute(path, ignored).parent_path();
  if (access(place.c_str(), W_OK) != 0) FailToWrite(path, errno);
}

void WriteFile(const std::string& path, std::string_view bytes) {
  if (path == "-") return Print(bytes);
  std::error_code ignored;
  const auto existing = std::filesystem::symlink_status(path, ignored);
  // A link, a pipe or a device must be written through, not replaced.
  if (std::filesystem::exists(existing) && !std::filesystem::is_regular_file(existing)) {
    if (!WriteInPlace(path, bytes)) FailToWrite(path, errno);
    return;
  }
  const std::string partial = fmt::format("{}.partial-{}", path, getpid());
  if (WriteInPlace(partial, bytes) && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  std::remove(partial.c_str());
  FailToWrite(path, error);
}

}  // namespace rankbound::cli
