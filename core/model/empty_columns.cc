#include "core/model/empty_columns.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

bool LacksItsCell(const Column& column, size_t row) {
  return column.type == ColumnType::kText ? column.codes[row] == Column::kMissing
                                          : std::isnan(column.number(row));
}

}  // namespace

double MissingShare(const Column& column, std::span<const uint32_t> rows) {
  const auto missing =
      std::ranges::count_if(rows, [&](uint32_t row) { return LacksItsCell(column, row); });
  return static_cast<double>(missing) / static_cast<double>(rows.size());
}

void EmptyColumns::Count(std::span<const Column> columns) {
  if (empty_.empty() || columns.empty()) return;
  rows_ += columns[0].size();
  absl::flat_hash_set<std::string_view> empty_here;
  for (const Column& column : columns) {
    size_t row = 0;
    while (row < column.size() && LacksItsCell(column, row)) ++row;
    if (row == column.size()) empty_here.insert(column.name);
  }
  std::erase_if(empty_, [&](const Watched& each) { return !empty_here.contains(each.name); });
}

std::vector<std::string> EmptyColumns::Found() const {
  constexpr double kUnbelievable = 1e-6;
  std::vector<std::string> names;
  for (const auto& [name, missing_share] : empty_) {
    if (rows_ >= kLeastRows && std::pow(missing_share, static_cast<double>(rows_)) < kUnbelievable)
      names.push_back(name);
  }
  return names;
}

absl::Status EmptyColumns::Check() const {
  const std::vector<std::string> names = Found();
  if (names.empty()) return absl::OkStatus();
  return InvalidArgument(
      "the model needs the column{} {}, but none of these {} rows has a value there, so the scores "
      "would be worse than the model's; check for a new name or a failed join, or use {} if that "
      "is meant",
      names.size() == 1 ? "" : "s", QuotedList(names), WithCommas(rows_),
      OptionText("allow_empty", names[0]));
}

}  // namespace rankbound
