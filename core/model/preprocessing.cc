#include "core/model/preprocessing.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/base/status.h"
#include "core/table/columns/profile.h"

namespace rankbound {
namespace {

constexpr size_t kRowsForStatistics = 8192;
constexpr double kOutlierShare = 0.005;
constexpr double kClipDeviations = 8;
// Squares of cells between these neither overflow nor vanish.
constexpr double kLargestCell = 1e150;
constexpr double kSmallestSpread = 1e-150;
// Features are floats, in which this rounds to zero.
constexpr double kClipToZero = 1e-300;

double QuantileOf(std::vector<double>& values, double share) {
  const auto place = values.begin() + static_cast<ptrdiff_t>(share * (values.size() - 1) + 0.25);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// Cells at the median are left out, or a column that is mostly zeros would have no spread.
double TypicalDistance(const std::vector<double>& values, double median) {
  std::vector<double> distances;
  for (const double value : values) {
    if (value != median) distances.push_back(std::abs(value - median));
  }
  return distances.empty() ? 1 : std::max(QuantileOf(distances, 0.5), kSmallestSpread);
}

void Standardise(std::vector<double>& values, Feature& feature) {
  feature.clip = kClipDeviations;
  for (const double trimmed : {kOutlierShare, 0.0}) {
    const double low = QuantileOf(values, trimmed);
    const double high = QuantileOf(values, 1 - trimmed);
    feature.center = low;
    if (low == high) continue;
    double sum = 0;
    for (const double value : values) sum += std::clamp(value, low, high);
    feature.center = sum / values.size();
    double squares = 0;
    for (const double value : values) {
      const double offset = std::clamp(value, low, high) - feature.center;
      squares += offset * offset;
    }
    feature.scale = std::max(std::sqrt(squares / values.size()), kSmallestSpread);
    return;
  }
  // Constant in the sample of the rows, but others may differ by any amount.
  feature.clip = 1;
}

std::vector<Feature> NumberFeatures(const Column& column, std::span<const uint32_t> rows,
                                    Scaling scaling) {
  std::vector<double> values;
  bool has_missing = false;
  const size_t step = rows.size() / kRowsForStatistics + 1;
  for (size_t place = 0; place < rows.size(); place += step) {
    const double cell = column.number(rows[place]);
    has_missing |= std::isnan(cell);
    if (std::isfinite(cell)) values.push_back(std::clamp(cell, -kLargestCell, kLargestCell));
  }
  if (values.empty()) values.push_back(0);

  Feature feature{.column = column.name, .fill = QuantileOf(values, 0.5)};
  if (scaling == Scaling::kRobust) {
    feature.center = feature.fill;
    feature.scale = TypicalDistance(values, feature.fill);
  } else if (scaling != Scaling::kNone) {
    if (scaling == Scaling::kLog) {
      feature.log_origin = feature.fill;
      feature.log_width = TypicalDistance(values, feature.fill);
      for (double& value : values) value = feature.Value(value);
    }
    Standardise(values, feature);
  }
  if (!has_missing) return {feature};
  return {feature, {.column = column.name, .kind = FeatureKind::kMissing}};
}

std::vector<Feature> CategoryFeatures(const Column& column, std::span<const uint32_t> rows) {
  std::vector<uint32_t> counts(column.values.size());
  size_t distinct = 0;
  for (const uint32_t row : rows) {
    if (column.codes[row] != Column::kMissing) distinct += counts[column.codes[row]]++ == 0;
  }
  // Where most cells differ, a value seen once is unlikely to be seen again.
  const uint32_t least = 2 * distinct > rows.size() ? 2 : 1;
  // Ties go by the text: a value's code depends on rows that may be held out.
  std::vector<std::pair<int64_t, std::string_view>> ranked;
  for (size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] >= least) ranked.emplace_back(-int64_t{counts[code]}, column.values[code]);
  }
  std::sort(ranked.begin(), ranked.end());
  // Features are dense, so a long table affords fewer.
  const size_t affordable = std::clamp<size_t>(20'000'000 / column.size(), 50, 1000);
  ranked.resize(std::min(ranked.size(), affordable));
  std::vector<Feature> features;
  for (const auto& [count, value] : ranked) {
    features.push_back(
        {.column = column.name, .kind = FeatureKind::kCategory, .category = std::string(value)});
  }
  return features;
}

// The cells of `rows` as the reader would judge them alone, up to the first word that is no date.
ColumnProfile ProfileUpToAWord(const Column& column, std::span<const uint32_t> rows) {
  const MissingValues usual_markers;
  std::vector<bool> seen(column.values.size());
  ColumnProfile profile;
  for (const uint32_t row : rows) {
    const uint32_t code = column.codes[row];
    if (code == Column::kMissing || seen[code]) continue;
    seen[code] = true;
    profile.Add(column.values[code], usual_markers);
    if (profile.words > profile.dates) break;
  }
  return profile;
}

bool HasTwoNumbersIn(const Column& column, std::span<const uint32_t> rows) {
  double seen = NAN;
  for (const uint32_t row : rows) {
    const double cell = column.number(row);
    if (cell < seen || cell > seen) return true;
    if (!std::isnan(cell)) seen = cell;
  }
  return false;
}

absl::StatusOr<std::vector<Feature>> FeaturesOf(const Column& column,
                                                std::span<const uint32_t> rows, Scaling scaling) {
  if (IsConstantIn(column, rows)) return std::vector<Feature>();
  if (column.type == ColumnType::kNumber) {
    if (HasTwoNumbersIn(column, rows)) return NumberFeatures(column, rows, scaling);
    return std::vector<Feature>{{.column = column.name, .kind = FeatureKind::kMissing}};
  }
  if (!column.type_is_guessed) return CategoryFeatures(column, rows);
  const ColumnProfile profile = ProfileUpToAWord(column, rows).Under(column.time_format);
  if (profile.words > 0 && !profile.AreDates()) return CategoryFeatures(column, rows);
  if (profile.numbers + profile.words == 0) return std::vector<Feature>();
  return InvalidArgument(
      "column {} holds only {} in the rows that set up the features, but words in other rows, "
      "which must not decide its type; name the words with `missing_values`, or read it as "
      "categories with `category_columns`",
      Quoted(column.name), profile.AreDates() ? "dates" : "numbers");
}

}  // namespace

bool IsConstantIn(const Column& column, std::span<const uint32_t> rows) {
  return std::all_of(rows.begin(), rows.end(), [&](uint32_t row) {
    if (column.type == ColumnType::kText) return column.codes[row] == column.codes[rows[0]];
    const double first = column.number(rows[0]);
    return column.number(row) == first || (std::isnan(column.number(row)) && std::isnan(first));
  });
}

absl::StatusOr<std::vector<Feature>> FitFeatures(std::span<const Column> columns,
                                                 std::span<const uint32_t> rows, Scaling scaling,
                                                 Work& work) {
  std::vector<absl::StatusOr<std::vector<Feature>>> by_column(columns.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(columns.size(), 1, work, [&](size_t index, size_t) {
    by_column[index] = FeaturesOf(columns[index], rows, scaling);
  }));
  std::vector<Feature> features;
  for (size_t index = 0; index < columns.size(); ++index) {
    RB_RETURN_IF_ERROR(by_column[index].status());
    for (Feature& feature : *by_column[index])
      features.emplace_back(std::move(feature)).is_date = columns[index].is_date;
  }
  if (features.empty()) {
    // A tiny table can be constant here by chance. Its model gives every row the same score.
    for (const Column& column : columns) {
      if (column.type != ColumnType::kNumber) continue;
      return std::vector<Feature>{
          {.column = column.name, .clip = kClipToZero, .is_date = column.is_date}};
    }
    return InvalidArgument(
        "no column can be a feature: none holds two different numbers, or categories that repeat, "
        "among the {} rows that set up the features; add rows or columns, or name fewer columns in "
        "`ignore`",
        rows.size());
  }
  return features;
}

void KeepFirstFeaturesOfEachColumn(size_t count, std::vector<Feature>& features) {
  std::vector<Feature> kept;
  for (Feature& feature : features) {
    if (kept.size() < count || kept[kept.size() - count].column != feature.column)
      kept.push_back(std::move(feature));
  }
  features = std::move(kept);
}

}  // namespace rankbound
