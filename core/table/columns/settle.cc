#include "core/table/columns/settle.h"

#include <cmath>

#include "core/table/columns/cell.h"
#include "core/table/errors.h"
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
  column = {.name = column.name, .numbers = std::move(column.numbers)};
  return absl::OkStatus();
}

void WarnOfTwoSpellings(const Column& column, std::vector<std::string>& warnings) {
  if (column.values.size() > kMostValuesToJudge) return;
  absl::flat_hash_map<std::string, const std::string*> spellings;
  for (const std::string& value : column.values) {
    std::string folded = FoldCase(value);
    if (folded.ends_with('.')) folded.pop_back();
    const auto [first, is_new] = spellings.try_emplace(std::move(folded), &value);
    if (is_new) continue;
    warnings.push_back(
        fmt::format("Column {} holds both {} and {}, which are read as different categories.",
                    Quoted(column.name), Quoted(*first->second), Quoted(value)));
    return;
  }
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
      if (InferType(profile, column.name, table.warnings) != ReadAs::kCategory) {
        RB_RETURN_IF_ERROR(ConvertToNumbers(column_plan, plan, table.lines, column));
      }
    }
    if (column_plan.is_inferred) WarnOfTwoSpellings(column, table.warnings);
  }
  return absl::OkStatus();
}

}  // namespace rankbound
