#include "core/table/columns/cell.h"

#include <cmath>

#include "core/base/status.h"
#include "core/table/text.h"
#include "core/table/times.h"

namespace rankbound {

absl::StatusOr<double> ReadNumberCell(std::string_view cell, const ColumnPlan& column,
                                      const TablePlan& plan) {
  const std::string text = ToUtf8(cell);
  if (plan.missing.Includes(text, ReadAs::kNumber)) return NAN;
  if (column.as == ReadAs::kDate) {
    absl::StatusOr<double> days = DaysOfDate(text, plan.time_format);
    if (days.ok()) return days;
    return InvalidArgument("in the column of dates {}, {}{}", Quoted(column.name),
                           std::string(days.status().message()),
                           column.is_inferred ? ", or name it in `missing_values`" : "");
  }
  const bool has_point = column.mark == DecimalMark::kPoint;
  const std::optional<double> number = ParseNumber(text, column.mark);
  if (number && column.mark_is_certain) return plan.missing.Includes(*number) ? NAN : *number;

  const std::optional<double> other =
      ParseNumber(text, has_point ? DecimalMark::kComma : DecimalMark::kPoint);
  if (number && other && number != other &&
      (plan.doubts_point || text.find(',') != std::string::npos)) {
    return InvalidArgument(
        "{} in column {} may mean {} or {}; say which with `decimal=point` or `decimal=comma`",
        Quoted(text), Quoted(column.name), *number, *other);
  }
  if (number) return plan.missing.Includes(*number) ? NAN : *number;
  if (other) {
    return InvalidArgument(
        "{} in column {} is not a number with a decimal {}; correct it, or use `decimal={}`",
        Quoted(text), Quoted(column.name), has_point ? "point" : "comma",
        has_point ? "comma" : "point");
  }
  return InvalidArgument(
      "{} in column {} is not a number; correct it, or declare it missing with `missing_values`{}",
      Quoted(text), Quoted(column.name),
      column.is_inferred ? ", or read the column as categories with `category_columns`" : "");
}

}  // namespace rankbound
