#include "server/app/evaluation/design_cells.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/sample/inspection.h"
#include "core/sample/subjects.h"
#include "core/table/labels.h"
#include "core/table/number.h"
#include "core/table/spellings.h"
#include "core/table/text.h"
#include "server/app/evaluation/category_columns.h"

namespace rankbound::server {

absl::StatusOr<std::vector<double>> TakeMasses(Column& column, const LineMap& lines, bool whole) {
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const double value = column.numbers[row];
    if (value < 0 || !std::isfinite(value) || (whole && value != std::floor(value))) {
      return InvalidArgument(
          "{}, column {}: {} is not {}", lines.Place(row), Quoted(column.name), value,
          whole ? "a count, which is a whole number from 0 up; for sampling weights use `weight`"
                : "a weight, which is finite and 0 or more; a weight of 0 "
                  "drops the row");
    }
  }
  return std::move(column.numbers);
}

absl::StatusOr<std::vector<double>> TakeTimes(Column& column, const LineMap& lines) {
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    if (column.numbers[row] >= 0) continue;
    return InvalidArgument(
        "{}, column {}: {} is not a time since the start of follow-up, which is 0 or more",
        lines.Place(row), Quoted(column.name), column.numbers[row]);
  }
  return std::move(column.numbers);
}

std::vector<uint64_t> SubjectIdsOf(const Column& column, bool joins_spellings) {
  if (column.type == ColumnType::kNumber) return SubjectIdsOfHashes(column);
  std::vector<uint64_t> by_code;
  by_code.reserve(column.values.size());
  for (const std::string& name : column.values)
    by_code.push_back(joins_spellings ? LooseKey(name) : SubjectId(name));
  std::vector<uint64_t> ids;
  ids.reserve(column.codes.size());
  for (const uint32_t code : column.codes) ids.push_back(by_code[code]);
  return ids;
}

Categories RepeatsInNames(const Categories& folds) {
  Categories repeats;
  std::vector<uint32_t> by_fold;
  for (const std::string& name : folds.names) {
    const size_t mark = name.rfind(".Rep");
    if (mark == std::string::npos && !name.empty()) return {};
    const std::string repeat = name.empty() ? "" : name.substr(mark + 1);
    by_fold.push_back(std::find(repeats.names.begin(), repeats.names.end(), repeat) -
                      repeats.names.begin());
    if (by_fold.back() == repeats.names.size()) repeats.names.push_back(repeat);
  }
  for (const uint32_t fold : folds.codes) repeats.codes.push_back(by_fold[fold]);
  return repeats;
}

absl::StatusOr<std::vector<double>> ScoresOfGrades(const Column& column,
                                                   const std::vector<std::string>& grades,
                                                   bool may_be_numbers, const LineMap& lines) {
  const absl::StatusOr<std::vector<uint32_t>> places =
      PlacesOfValues(column, grades, lines, "one of the `grades`, which are " + QuotedList(grades));
  std::vector<double> by_code;
  for (size_t code = 0; code < column.values.size(); ++code) {
    std::optional<double> score;
    if (places.ok()) {
      score = (*places)[code] + 1;
    } else if (may_be_numbers && !ParseNumber(grades.front())) {
      score = ParseNumber(CanonicalLabel(column.values[code]));
    }
    if (!score) return places.status();
    by_code.push_back(*score);
  }
  std::vector<double> scores;
  scores.reserve(column.codes.size());
  for (const uint32_t code : column.codes) scores.push_back(by_code[code]);
  return scores;
}

absl::Status CheckFolds(const Column& column, const LineMap& lines) {
  std::vector<bool> is_no_fold;
  // One negative number, as in scikit-learn's PredefinedSplit, marks rows that were never tested.
  const auto is_negative = [](const std::string& text) {
    return ParseNumber(text).value_or(0) < 0;
  };
  const bool has_a_code = std::ranges::count_if(column.values, is_negative) == 1;
  for (const std::string& value : column.values) {
    is_no_fold.push_back(IsMissingMarker(Trim(value)));
    // Python's and SAS's marks for a missing number.
    if (value != "None" && value != "." && !(has_a_code && is_negative(value))) continue;
    return InvalidArgument(
        "{} in column {} is no fold; to leave such rows out, use {} and {} with "
        "`drop_missing=true`",
        Quoted(value), Quoted(column.name), OptionText("fold_column", column.name),
        OptionText("missing_values", value));
  }
  for (size_t row = 0; row < column.size(); ++row) {
    if (column.codes[row] != Column::kMissing && !is_no_fold[column.codes[row]]) continue;
    return InvalidArgument(
        "{} is in no fold of column {}; to leave such rows out, use {} with `drop_missing=true`",
        lines.Place(row), Quoted(column.name), OptionText("fold_column", column.name));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
