#ifndef RANKBOUND_CORE_TABLE_LIMITS_H_
#define RANKBOUND_CORE_TABLE_LIMITS_H_

#include <cstdint>

namespace rankbound {

// What one table may hold. An error names the limit that was reached.
struct TableLimits {
  int64_t max_table_bytes = int64_t{16} << 30;  // After decompression.
  int64_t max_rows = 500'000'000;
  int64_t max_columns = 20'000;
  int64_t max_cell_bytes = 1 << 20;
  // Distinct values in a column of categories. Ids, read as exact text, are not held to it.
  int64_t max_categories = 10'000'000;
  int64_t max_json_depth = 32;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_LIMITS_H_
