#include "core/drift/column_screen.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <ranges>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/delta.h"
#include "core/base/status.h"
#include "core/model/feature_matrix.h"
#include "core/sample/column_hints.h"
#include "core/table/text.h"
#include "core/train/feature_checks.h"

namespace rankbound {
namespace {

constexpr size_t kRowsToScreen = 10'000;  // Of each table.
constexpr size_t kLeastRowsToScreen = 5;

// NaN where it is missing. A category stands as its code.
double CellOf(const Column& column, size_t row) {
  if (column.type == ColumnType::kNumber) return column.number(row);
  return column.codes[row] == Column::kMissing ? NAN : static_cast<double>(column.codes[row]);
}

// The cells that some rows of one table have.
struct SeenValues {
  SeenValues(const Column& column, std::span<const uint32_t> rows) {
    for (const uint32_t row : rows) {
      const double cell = CellOf(column, row);
      if (std::isnan(cell)) continue;
      always_rise &= distinct.empty() || cell > distinct.back();
      are_whole &= cell == std::floor(cell);
      distinct.push_back(cell);
    }
    count = distinct.size();
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  }

  std::vector<double> distinct;  // From the lowest up.
  size_t count = 0;
  bool always_rise = true;
  bool are_whole = true;
};

bool HasOneOf(const std::vector<std::string>& words, std::initializer_list<std::string_view> list) {
  return std::ranges::find_first_of(words, list) != words.end();
}

// Such as "month" or "arrival_date_year", but not "visits_per_month" or "days_to_due_date".
bool IsNamedAsAPartOfADate(const std::string& name) {
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(name), absl::ByAnyChar(" _-."), absl::SkipEmpty());
  if (words.size() == 1 &&
      HasOneOf(words, {"year", "quarter", "month", "week", "period", "yearmonth", "yyyymm"}))
    return true;
  return HasOneOf(words, {"date", "datetime", "timestamp"}) &&
         !HasOneOf(words, {"days", "from", "since", "to", "until", "has", "is"});
}

bool MentionsTime(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  for (const char* part : {"date", "time", "year", "quarter", "month", "week", "day", "period",
                           "vintage", "cohort", "epoch", "snapshot", "yyyy"}) {
    if (lower.find(part) != std::string::npos) return true;
  }
  return lower == "ts" || lower == "dt" || lower.ends_with("_at") || lower.ends_with("_ts") ||
         lower.ends_with("_dt");
}

// Years, months such as 202503 or "2025-03", quarters such as "2025Q1", or seconds or milliseconds
// since 1970.
bool CouldAllBeTimes(const Column& column, const SeenValues& seen) {
  if (column.type == ColumnType::kText) {
    return std::ranges::all_of(seen.distinct, [&](double code) {
      const std::string& value = column.values[static_cast<size_t>(code)];
      return value.size() > 4 && (value.starts_with("19") || value.starts_with("20")) &&
             IsDigit(value[2]) && IsDigit(value[3]) && !IsDigit(value[4]);
    });
  }
  const std::initializer_list<Interval> ranges = {
      {1990, 2100}, {199'001, 210'012}, {1e9, 2.2e9}, {1e12, 2.2e12}};
  return std::ranges::any_of(ranges, [&](Interval range) {
    return range.Contains(seen.distinct.front()) && range.Contains(seen.distinct.back()) &&
           (seen.are_whole || range.lower >= 1e9);
  });
}

bool IsNamedAsAReference(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  const std::initializer_list<const char*> endings = {"no", "nr", "num", "number", "key", "ref"};
  return std::ranges::any_of(endings, [&](const char* ending) { return lower.ends_with(ending); });
}

bool IsNamedAsAnId(const std::string& name) {
  const std::optional<Hint> hint = HintOf(name);
  return (hint && hint->is_id()) || IsNamedLikeARowNumber(name);
}

ColumnNature NatureOf(const Column& column, const std::array<std::vector<uint32_t>, 2>& rows) {
  if (column.is_date || IsNamedAsAPartOfADate(column.name)) return ColumnNature::kTime;
  const SeenValues newer(column, rows[0]);
  const SeenValues baseline(column, rows[1]);
  std::vector<double> shared;
  std::ranges::set_intersection(newer.distinct, baseline.distinct, std::back_inserter(shared));
  const auto distinct =
      static_cast<double>(newer.distinct.size() + baseline.distinct.size() - shared.size());
  const auto cells = static_cast<double>(newer.count + baseline.count);
  const bool are_whole = newer.are_whole && baseline.are_whole;
  // An id of a few values, such as region_id, is a category.
  if (are_whole && IsNamedAsAnId(column.name) && distinct >= std::max(2.0, std::sqrt(cells)))
    return ColumnNature::kId;
  if (IsRowIdAmong(column, rows[0]) && IsRowIdAmong(column, rows[1]))
    return MentionsTime(column.name) ? ColumnNature::kTime : ColumnNature::kId;
  if (std::min(newer.count, baseline.count) < kLeastRowsToScreen) return ColumnNature::kOrdinary;

  const bool is_text = column.type == ColumnType::kText;
  const bool are_in_order = newer.distinct.front() >= baseline.distinct.back() ||
                            baseline.distinct.front() >= newer.distinct.back();
  const bool are_apart = shared.empty() && (is_text || are_in_order);
  if (are_apart && distinct == 2) return ColumnNature::kTableMark;
  // The period in which one table ends may be the one in which the other starts.
  const bool only_touch = shared.size() == 1 && (is_text || are_in_order) &&
                          std::min(newer.distinct.size(), baseline.distinct.size()) > 1;
  const bool hold_times = CouldAllBeTimes(column, newer) && CouldAllBeTimes(column, baseline);
  if ((are_apart || only_touch) && (hold_times || MentionsTime(column.name)))
    return ColumnNature::kTime;
  if (!are_apart) return ColumnNature::kOrdinary;
  const bool counts_up = !is_text && are_whole && newer.always_rise && baseline.always_rise;
  const bool refers = are_whole && IsNamedAsAReference(column.name) && 2 * distinct > cells;
  return counts_up || refers ? ColumnNature::kId : ColumnNature::kSeparating;
}

// Whether the rows are in order of this column, which takes more than one value.
bool IsSortedBy(const Column& column, size_t begin, size_t end) {
  constexpr size_t kMostValuesInRuns = 1000;
  std::vector<double> runs;
  bool rises = true;
  bool falls = true;
  for (size_t row = begin; row < end; ++row) {
    const double cell = CellOf(column, row);
    if (std::isnan(cell) || (!runs.empty() && cell == runs.back())) continue;
    rises &= runs.empty() || cell > runs.back();
    falls &= runs.empty() || cell < runs.back();
    runs.push_back(cell);
    if (!rises && !falls && runs.size() > kMostValuesInRuns) return false;
  }
  if (column.type == ColumnType::kNumber) return runs.size() > 1 && (rises || falls);
  // Categories are in order if each stands in one long run.
  return runs.size() > 1 && 4 * runs.size() <= end - begin &&
         absl::flat_hash_set<double>(runs.begin(), runs.end()).size() == runs.size();
}

bool CountsUpByOne(const Column& column, size_t rows) {
  for (size_t row = 1; row < rows; ++row) {
    if (column.type == ColumnType::kText || column.number(row) != column.number(row - 1) + 1)
      return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<std::vector<ColumnNature>> ScreenColumns(std::span<const Column> columns,
                                                        const RowSet& rows,
                                                        std::span<const std::string> accepted,
                                                        Work& work) {
  const auto middle = rows.rows.begin() + static_cast<ptrdiff_t>(rows.positive_count);
  const std::array<std::vector<uint32_t>, 2> some = {
      EvenlySpaced({{rows.rows.begin(), middle}}, kRowsToScreen).rows,
      EvenlySpaced({{middle, rows.rows.end()}}, kRowsToScreen).rows};
  const Header names({accepted.begin(), accepted.end()});
  std::vector<ColumnNature> natures(columns.size(), ColumnNature::kOrdinary);
  RB_RETURN_IF_ERROR(InterruptibleRanges(columns.size(), 1, work, [&](size_t index, size_t) {
    if (!names.Has(columns[index].name)) natures[index] = NatureOf(columns[index], some);
  }));
  return natures;
}

bool NumbersEachTableAfresh(const Column& ids, const Examples& stacked) {
  const size_t rows = stacked.is_positive.size();
  const auto newer_rows = static_cast<size_t>(std::ranges::count(stacked.is_positive, 1));
  const std::span newer = std::span(ids.numbers).first(std::min(newer_rows, rows - newer_rows));
  if (!std::ranges::equal(newer, std::span(ids.numbers).subspan(newer_rows, newer.size())) ||
      absl::flat_hash_set<double>(newer.begin(), newer.end()).size() < newer.size())
    return false;
  const std::optional<Hint> hint = HintOf(ids.name);
  const bool names_nobody = hint && hint->kind == Hint::Kind::kOtherId;
  return std::ranges::any_of(stacked.columns, [&](const Column& column) {
    if (column.name == ids.name) return names_nobody && CountsUpByOne(column, newer_rows);
    // Rows that stand at the same place in two sorted tables are alike, but are no one subject.
    return !column.is_date && !IsNamedAsAnId(column.name) && !CountsUpByOne(column, newer_rows) &&
           IsSortedBy(column, 0, newer_rows) && IsSortedBy(column, newer_rows, rows) &&
           // A column that never changes for a subject, such as its branch, is sorted in a panel.
           !std::ranges::all_of(std::views::iota(size_t{0}, newer.size()), [&](size_t row) {
             return CellOf(column, row) == CellOf(column, newer_rows + row);
           });
  });
}

}  // namespace rankbound
