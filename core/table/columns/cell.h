#ifndef RANKBOUND_CORE_TABLE_COLUMNS_CELL_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_CELL_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/table/columns/plan.h"

namespace rankbound {

// The value of a cell in a column of numbers or of dates; NaN if it is missing. A refusal names the
// column, the value and the option that would settle it.
absl::StatusOr<double> ReadNumberCell(std::string_view cell, const ColumnPlan& column,
                                      const TablePlan& plan);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_CELL_H_
