#include "core/table/columns/settle.h"

#include <cmath>

#include "core/table/columns/cell.h"
#include "core/table/errors.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kMostValuesToJudge = 10'000;

absl::Status ConvertToNumbers(const ColumnPlan& column_plan, const TablePlan& plan,
                              const LineMap& lines, Column& column) {
  std::vector<double> by_code;
  column.numbers.reserve(column.codes.size());
  for (const uint32_t code : column.codes) {
    if (code == by_code.size()) {
      const absl::StatusOr<double> number = ReadNumberCell(column.values[code], column_plan, plan);
      RB_RETURN_IF_ERROR(AtLine(lines.Line(column.numbers.size()), number.status()));
      by_code.push_back(*number);
    }
    column.numbers.push_back(code == Column::kMissing ? NAN : by_code[code]);
  }
  column = {.name = column.name,
            .numbers = std::move(column.numbers),
            .is_date = column_plan.as == ReadAs::kDate};
  return absl::OkStatus();
}

}  // namespace

absl::Status SettleColumns(const TablePlan& plan, Table& table) {
  for (size_t index = 0; index < plan.columns.size(); ++index) {
    const ColumnPlan& column_plan = plan.columns[index];
    Column& column = table.columns[index];
    if (column_plan.as == ReadAs::kInferred) {
      ColumnProfile profile;
      for (const uint32_t code : column.codes) {
        if (code != Column::kMissing) profile.Add(column.values[code], plan.missing);
        if (std::cmp_greater(profile.numbers + profile.words, kMostValuesToJudge)) break;
      }
      ColumnPlan settled = column_plan;
      settled.as = InferType(profile.Under(plan.time_format), column.name, table.warnings);
      if (settled.as != ReadAs::kCategory) {
        RB_RETURN_IF_ERROR(ConvertToNumbers(settled, plan, table.lines, column));
      }
    }
    if (!column_plan.is_inferred) continue;
    if (auto warning = NearMissWarning(column.name, column.values, "categories")) {
      table.warnings.push_back(*std::move(warning));
    }
  }
  return absl::OkStatus();
}

}  // namespace rankbound
