#ifndef RANKBOUND_TESTS_CORE_TABLE_FIXTURES_H_
#define RANKBOUND_TESTS_CORE_TABLE_FIXTURES_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/table/reader.h"
#include "tests/support/helpers.h"

namespace rankbound {

absl::StatusOr<Table> Read(std::string_view bytes, TableOptions options = {},
                           const TableLimits& limits = {});

// Options that ask for the label and the score, as an evaluation does.
TableOptions Scored(TableOptions options = {});

// Such as "label=[1 0] city=['Rome' -]", in which a dash is a missing cell; or the error.
std::string Show(const absl::StatusOr<Table>& table);

std::string Gzip(std::string_view text);
std::string Zstd(std::string_view text);
using NamedFiles = std::vector<std::pair<std::string, std::string>>;
std::string Zip(const NamedFiles& files);
std::string Tar(const NamedFiles& files);
// `text` must be ASCII.
std::string Utf16(std::string_view text, bool is_big_endian);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_CORE_TABLE_FIXTURES_H_
