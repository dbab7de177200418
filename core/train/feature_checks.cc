#include "core/train/feature_checks.h"

#include <algorithm>
#include <cmath>

#include <numeric>
#include "core/base/status.h"
#include "core/certify/row_hashes.h"
#include "core/model/feature_matrix.h"
#include "core/sample/column_hints.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

constexpr size_t kRowsToJudge = 20'000;
constexpr size_t kLeastClassToJudge = 8;

// Errors are the mean of the two classes' shares of rows that a rule gets wrong.
struct ValueProfile {
  size_t distinct = 0;
  bool whole_numbers = true;
  double span = 0;
  int64_t stride = 0;  // Of whole numbers: the largest that divides all their differences.
  double auc = 0;      // Of the column as a score, missing cells lowest.
  double error_by_value = 0;
  // Of the best rule that asks only whether a row has one value, such as 0 or none.
  double error_by_one_value = 0.5;
};

ValueProfile ProfileOf(const Column& column, const RowSet& set) {
  const auto value_of = [&](uint32_t row) -> double {
    if (column.type == ColumnType::kText) return column.codes[row];
    return std::isnan(column.number(row)) ? -HUGE_VAL : column.number(row);
  };
  std::vector<uint64_t> keys;
  keys.reserve(set.size());
  for (const uint32_t row : set.rows) keys.push_back(OrderKey(value_of(row)));
  const std::span positives = std::span(keys).first(set.positive_count);
  const std::span negatives = std::span(keys).subspan(set.positive_count);
  SortKeys(positives);
  SortKeys(negatives);
  const double least = FromOrderKey(std::min(positives.front(), negatives.front()));
  ValueProfile profile{.span = FromOrderKey(std::max(positives.back(), negatives.back())) - least};
  for (size_t p = 0, n = 0; p < positives.size() || n < negatives.size(); ++profile.distinct) {
    const uint64_t key = std::min(p < positives.size() ? positives[p] : UINT64_MAX,
                                  n < negatives.size() ? negatives[n] : UINT64_MAX);
    const size_t first_p = p;
    const size_t first_n = n;
    while (p < positives.size() && positives[p] == key) ++p;
    while (n < negatives.size() && negatives[n] == key) ++n;
    const double of_positives = 1.0 * (p - first_p) / positives.size();
    const double of_negatives = 1.0 * (n - first_n) / negatives.size();
    profile.auc += of_positives * (first_n + n) / 2.0 / negatives.size();
    profile.error_by_value += std::min(of_positives, of_negatives) / 2;
    profile.error_by_one_value =
        std::min(profile.error_by_one_value, (1 - std::abs(of_positives - of_negatives)) / 2);
    profile.whole_numbers &= FromOrderKey(key) == std::floor(FromOrderKey(key));
    if (profile.whole_numbers && profile.span < 1e15)
      profile.stride = std::gcd(profile.stride, static_cast<int64_t>(FromOrderKey(key) - least));
  }
  return profile;
}

size_t RarerCount(const RowSet& set) { return std::min(set.positive_count, set.negative_count()); }

// Empty for an accepted column.
absl::StatusOr<std::vector<std::optional<ValueProfile>>> ProfilesOf(
    const Examples& examples, const RowSet& rows, std::span<const std::string> accepted,
    Work& work) {
  const std::vector<Column>& columns = examples.columns;
  const Header names({accepted.begin(), accepted.end()});
  std::vector<std::optional<ValueProfile>> profiles(columns.size());
  if (!rows.has_both_classes()) return profiles;
  RB_RETURN_IF_ERROR(InterruptibleRanges(columns.size(), 1, work, [&](size_t index, size_t) {
    if (!names.Has(columns[index].name)) profiles[index] = ProfileOf(columns[index], rows);
  }));
  return profiles;
}

bool IsRowId(const Column& column, const ValueProfile& profile, const RowSet& rows) {
  const bool is_text = column.type == ColumnType::kText;
  const std::optional<Hint> hint = HintOf(column.name);
  if (((hint && hint->is_id()) || IsNamedLikeARowNumber(column.name)) &&
      (is_text || profile.whole_numbers)) {
    return profile.distinct >= 0.95 * rows.size();
  }
  if (RarerCount(rows) < kLeastClassToJudge || column.is_date) return false;
  if (is_text) return profile.distinct == rows.size();
  // A measurement with so few possible values would repeat ten times as often.
  const double possible = profile.span / static_cast<double>(std::max<int64_t>(1, profile.stride));
  const double repeats_by_chance = std::pow(rows.size(), 2) / (2 * possible + rows.size());
  return profile.whole_numbers && possible <= 2.0 * column.size() &&
         static_cast<double>(rows.size() - profile.distinct) <= repeats_by_chance / 10;
}

// Whether no two rows agree in the other columns and the label, although many would by chance.
absl::StatusOr<bool> AreGroupedBut(const Column& counts, const Examples& examples, Work& work) {
  const size_t rows = examples.is_positive.size();
  std::vector<const Column*> others;
  double possible_rows = 2;
  for (const Column& column : examples.columns) {
    if (&column == &counts) continue;
    const size_t values =
        ProfileOf(column, RowsWhere(examples.is_positive, [](uint32_t) { return true; })).distinct;
    possible_rows *= static_cast<double>(values);
    if (values > 0.9 * rows || possible_rows > 0.05 * rows * rows) return false;
    others.push_back(&column);
  }
  RB_ASSIGN_OR_RETURN(std::vector<uint64_t> hashes,
                      RowHashes(others, rows, Precision::kExact, work));
  for (size_t row = 0; row < rows; ++row) hashes[row] += examples.is_positive[row];
  SortKeys(hashes);
  return std::adjacent_find(hashes.begin(), hashes.end()) == hashes.end();
}

}  // namespace

absl::StatusOr<std::vector<size_t>> RowIdColumns(const Examples& examples, const RowSet& training,
                                                 std::span<const std::string> accepted,
                                                 Work& work) {
  const RowSet rows = EvenlySpaced(training, kRowsToJudge);
  RB_ASSIGN_OR_RETURN(const auto profiles, ProfilesOf(examples, rows, accepted, work));
  std::vector<size_t> places;
  for (size_t index = 0; index < profiles.size(); ++index) {
    if (profiles[index] && IsRowId(examples.columns[index], *profiles[index], rows))
      places.push_back(index);
  }
  return places;
}

bool IsRowIdAmong(const Column& column, std::span<const uint32_t> rows) {
  const RowSet halves = {{rows.begin(), rows.end()}, rows.size() / 2};
  return halves.has_both_classes() && IsRowId(column, ProfileOf(column, halves), halves);
}

absl::StatusOr<std::vector<std::string>> CheckFeatures(const Examples& examples,
                                                       std::span<const std::string> accepted,
                                                       Work& work) {
  constexpr double kLargestGiveawayError = 0.03;
  constexpr size_t kMostWarnings = 10;
  Random random(1);
  const RowSet rows = Subsample(RowsWhere(examples.is_positive, [](uint32_t) { return true; }),
                                kRowsToJudge, random);
  std::vector<std::string> warnings;
  if (RarerCount(rows) < kLeastClassToJudge) return warnings;
  RB_ASSIGN_OR_RETURN(const auto profiles, ProfilesOf(examples, rows, accepted, work));
  for (size_t index = 0; index < profiles.size(); ++index) {
    const Column& column = examples.columns[index];
    const std::optional<ValueProfile>& profile = profiles[index];
    if (!profile) continue;
    const std::string keep = OptionText("feature", column.name);
    const std::string leave_out = OptionText("ignore", column.name);
    // Many fractions are a measurement, not a set of codes.
    const size_t most_codes = profile->whole_numbers ? 30 : 10;
    const bool has_few = profile->distinct <= std::min(most_codes, RarerCount(rows) / 2);
    if ((has_few ? profile->error_by_value : profile->error_by_one_value) <=
        kLargestGiveawayError) {
      return InvalidArgument(
          "column {} all but gives the label away; leave it out with {} if it is not known when a "
          "row is scored, or keep it with {} if it is",
          Quoted(column.name), leave_out, keep);
    }
    const std::optional<Hint> hint = HintOf(column.name);
    if (hint && hint->kind == Hint::Kind::kCount && column.type == ColumnType::kNumber &&
        profile->whole_numbers && profile->distinct > 1) {
      RB_ASSIGN_OR_RETURN(const bool are_grouped, AreGroupedBut(column, examples, work));
      if (are_grouped) {
        return InvalidArgument(
            "column {} may say how many rows each line stands for; if so write each row out that "
            "often, and if not use {}",
            Quoted(column.name), keep);
      }
    }
    const bool separates =
        column.type == ColumnType::kText
            ? profile->distinct <= rows.size() / 4 && profile->error_by_value <= 0.001
            : std::abs(profile->auc - 0.5) >= 0.499;
    if (separates && warnings.size() < kMostWarnings) {
      warnings.push_back(
          fmt::format("The column {} alone separates the classes. If it is not known when a row is "
                      "scored, leave it out with {}.",
                      Quoted(column.name), leave_out));
    }
  }
  return warnings;
}

}  // namespace rankbound
