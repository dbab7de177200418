#ifndef RANKBOUND_CORE_TABLE_FORMATS_NPY_HEADER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_NPY_HEADER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/limits.h"

namespace rankbound {

struct NpyField {
  char kind = 'f';  // NumPy's letter: f, i, u, b, S or U; or V for anything else.
  size_t size = 0;  // In bytes.
  size_t offset = 0;
  std::string other_type;  // Of a V.
};

// A list of records, or a vector or matrix of one type, stored row after row.
struct NpyLayout {
  std::vector<NpyField> fields;
  std::vector<std::string> names;  // Empty unless it is a list of records.
  size_t row_bytes = 0;
  uint64_t rows = 0;
  bool is_by_column = false;  // A matrix in Fortran order, stored column after column instead.
};

absl::Status UnreadableNpyType(const std::string& type);

// Reads the Python dictionary at the start of an npy file.
absl::StatusOr<NpyLayout> ParseNpyHeader(std::string_view text, const TableLimits& limits);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_NPY_HEADER_H_
