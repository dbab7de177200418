#ifndef RANKBOUND_CORE_TABLE_TYPED_TYPED_ROWS_H_
#define RANKBOUND_CORE_TABLE_TYPED_TYPED_ROWS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/read_context.h"
#include "core/table/typed/typed_column.h"

// From typed columns to the rows of a table, a column at a time. Each function takes all the
// columns of the file, by field. Only those in use need cells, which must be IsWhole.

namespace rankbound {

// Makes the plan from the columns' names and types. Returns the fields in use, in rising order.
absl::StatusOr<std::vector<size_t>> StartTypedTable(std::span<TypedColumn> columns,
                                                    ReadContext& context);

// Adds to the plan what only cells can show. Call it with the first batch that has rows, before
// any block is made.
void JudgeFirstRows(std::span<const TypedColumn> columns, ReadContext& context);

// Adds the rows from `begin` up to `end`, of which the first counts as `first_line`. A bad cell
// fails the block.
void AddTypedRows(std::span<const TypedColumn> columns, size_t begin, size_t end,
                  int64_t first_line, const TableLimits& limits, Block& block);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TYPED_TYPED_ROWS_H_
