#ifndef RANKBOUND_CORE_TABLE_TYPED_TYPED_CELLS_H_
#define RANKBOUND_CORE_TABLE_TYPED_TYPED_CELLS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/table/typed/typed_column.h"

// What a typed cell means, wherever it comes from. docs/input.md has it as a table.

namespace rankbound {

// Why no cell of the column can be read, as in "it holds maps". Empty if they can.
std::string WhyUnreadable(const TypedColumn& column);

// Whether the cells are numbers. A vector of two probabilities stands for its second.
bool HoldsNumbers(const TypedColumn& column);

// Looks up the zone of a column of timestamps. False if this machine does not know it; the times
// are then spelled in UTC.
bool FindZone(TypedColumn& column);

// The cell as a CSV file would have it, and empty if it is null or NaN. The result may lie in
// `room`. A refusal completes "column ... cannot be used: ".
absl::StatusOr<std::string_view> TextOfCell(const TypedColumn& column, size_t row,
                                            std::string& room);

// These fill `out` from the row `begin` on, with NaN for a null.

// For a column that is not coded, and whose type is a number. A duration is in seconds.
// narrow_floats.h explains `as_printed`.
void NumbersOfCells(const TypedColumn& column, size_t begin, bool as_printed,
                    std::span<double> out);
// For one whose type is a date: the days since 1970.
void DaysOfCells(const TypedColumn& column, size_t begin, std::span<double> out);

// Of a list or a struct that HoldsNumbers: its second probability.
absl::StatusOr<double> NumberOfVector(const TypedColumn& column, size_t row, bool as_printed);

absl::Status DamagedCells();

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TYPED_TYPED_CELLS_H_
