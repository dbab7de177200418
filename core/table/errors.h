#ifndef RANKBOUND_CORE_TABLE_ERRORS_H_
#define RANKBOUND_CORE_TABLE_ERRORS_H_

#include "core/base/status.h"
#include "core/table/limits.h"

// The refusals that several formats share.

namespace rankbound {

inline absl::Status AtLine(int64_t line, const absl::Status& status) {
  if (status.ok()) return status;
  return Error(status.code(), "line {}: {}", line, std::string(status.message()));
}

inline absl::Status TooManyBytes(const TableLimits& limits) {
  return ResourceExhausted(
      "the table has more than {} bytes once decompressed; the server's `limits.max_table_bytes` "
      "sets "
      "this limit",
      limits.max_table_bytes);
}

inline absl::Status TooManyRows(const TableLimits& limits) {
  return ResourceExhausted(
      "the table has more than {} rows; the server's `limits.max_rows` sets this limit",
      limits.max_rows);
}

inline absl::Status TooManyColumns(const TableLimits& limits) {
  return ResourceExhausted(
      "the table has more than {} columns; the server's `limits.max_columns` sets this limit",
      limits.max_columns);
}

inline absl::Status CellTooLong(const TableLimits& limits) {
  return ResourceExhausted(
      "a cell has more than {} bytes, or a quote is never closed; the server's "
      "`limits.max_cell_bytes` "
      "sets this limit",
      limits.max_cell_bytes);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_ERRORS_H_
