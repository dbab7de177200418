#include "server/app/model/row_selection.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound::server {
namespace {

template <typename T>
void KeepCells(std::span<const uint32_t> kept, std::vector<T>& cells) {
  if (cells.empty()) return;
  for (size_t place = 0; place < kept.size(); ++place) cells[place] = cells[kept[place]];
  cells.resize(kept.size());
}

void KeepRows(std::span<const uint32_t> kept, LabelledData& data) {
  LineMap lines;
  std::vector<std::vector<uint32_t>> orders;
  for (size_t place = 0; place < kept.size(); ++place) {
    lines.Set(place, data.lines.Line(kept[place]));
    if (kept[place] < data.key_orders.by_row.size())
      orders.push_back(data.key_orders.by_row[kept[place]]);
  }
  data.lines = std::move(lines);
  data.key_orders.by_row = std::move(orders);
  Examples& examples = data.examples;
  KeepCells(kept, examples.is_positive);
  KeepCells(kept, examples.weights);
  KeepCells(kept, examples.times);
  if (examples.subject) KeepCells(kept, examples.subject->codes);
  if (examples.sparse) examples.sparse->KeepRows(kept);
  for (Column& column : examples.columns) {
    KeepCells(kept, column.numbers);
    KeepCells(kept, column.singles);
    KeepCells(kept, column.codes);
  }
}

}  // namespace

absl::Status RemoveCopies(LabelledData& data, Work& work) {
  if (data.description.genuine_copies()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(data.examples, work));
  if (copies.empty()) return absl::OkStatus();
  data.description.set_copy_count(std::ssize(copies));
  std::vector<uint32_t> kept;
  auto next_copy = copies.begin();
  for (uint32_t row = 0; row < data.examples.is_positive.size(); ++row) {
    if (next_copy != copies.end() && next_copy->row == row) {
      ++next_copy;
    } else {
      kept.push_back(row);
    }
  }
  KeepRows(kept, data);
  return absl::OkStatus();
}

void SettleSubjects(LabelledData& data) {
  if (!data.examples.subject) return;
  Column& subject = *data.examples.subject;
  if (data.description.options().spellings() != v1::SPELLINGS_KEEP)
    JoinLooseSpellings(subject.values, subject.codes);
  if (!data.description.subject_was_found()) return;
  // The digest keeps these names from meeting those of another file.
  const std::string prefix = data.description.digest().substr(0, 16);
  for (size_t row = 0; row < subject.size(); ++row) {
    if (!IsMissingMarker(subject.text(row))) continue;
    subject.codes[row] = subject.values.size();
    subject.values.push_back(fmt::format("{} {}", prefix, row));
  }
}

absl::Status TakeWeights(const Column& column, LabelledData& data) {
  // Products of sums of weights between these neither overflow nor vanish.
  constexpr double kLeastWeight = 1e-100;
  constexpr double kLargestWeight = 1e100;
  std::vector<uint32_t> kept;
  std::array<bool, 2> has_weight = {false, false};
  for (uint32_t row = 0; row < column.size(); ++row) {
    const double weight = data.examples.weights.emplace_back(column.number(row));
    if (weight == 0) continue;
    if (!(weight >= kLeastWeight && weight <= kLargestWeight)) {
      return InvalidArgument(
          "{}, column {}: {} is not a weight; give 0 to drop the row, or a number from 1e-100 to "
          "1e100",
          data.lines.Place(row), Quoted(column.name), weight);
    }
    kept.push_back(row);
    has_weight[data.examples.is_positive[row] != 0] = true;
  }
  if (!has_weight[0] || !has_weight[1]) {
    return InvalidArgument("every {} row has the weight 0 in column {}",
                           has_weight[0] ? "positive" : "negative", Quoted(column.name));
  }
  if (kept.size() == column.size()) return absl::OkStatus();
  data.warnings.push_back(fmt::format("Rows left out because their weight is 0: {}.",
                                      WithCommas(column.size() - kept.size())));
  KeepRows(kept, data);
  return absl::OkStatus();
}

absl::Status TakeTimes(const Column& column, LabelledData& data) {
  if (column.type == ColumnType::kText) {
    return InvalidArgument(
        "`holdout_by_time` needs dates, times or numbers, but column {} holds text such as {}; if "
        "those are dates, say how to read them with `time_format`",
        Quoted(column.name), Quoted(column.text(0)));
  }
  data.description.set_holdout_by_time(column.name);
  data.times_are_dates = column.is_date;
  for (size_t row = 0; row < column.size(); ++row) {
    if (std::isfinite(data.examples.times.emplace_back(column.number(row)))) continue;
    return InvalidArgument("{}, column {}: {} is not a time", data.lines.Place(row),
                           Quoted(column.name), column.number(row));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
