#include "core/drift/changed_pairs.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/status.h"
#include "core/model/preprocessing.h"
#include "core/train/linear_algebra.h"

namespace rankbound {
namespace {

constexpr size_t kMostPairs = 6;
constexpr size_t kMostPairedFeatures = 500;
constexpr size_t kPairedFeaturesOfAColumn = 8;
constexpr size_t kMostProducts = 1'000'000'000;

// What one table's rows show of some features and of their pairs.
struct PairedMoments {
  static absl::StatusOr<PairedMoments> Of(std::span<const Feature> features,
                                          std::span<const Column> columns,
                                          std::span<const uint32_t> rows, Work& work) {
    RB_ASSIGN_OR_RETURN(FeatureMatrix x, ReadFeatures(features, columns, rows, work));
    const size_t width = features.size();
    PairedMoments moments{static_cast<double>(rows.size()), std::vector<double>(width),
                          std::vector<double>(width)};
    const auto for_each_cell = [&](auto visit) {
      for (size_t row = 0; row < rows.size(); ++row) {
        for (size_t index = 0; index < width; ++index) visit(index, x.row(row)[index]);
      }
    };
    for_each_cell([&](size_t index, float cell) { moments.means[index] += cell / moments.rows; });
    for_each_cell([&](size_t index, float& cell) {
      cell -= static_cast<float>(moments.means[index]);
      moments.deviations[index] += cell * cell / moments.rows;
    });
    for (double& deviation : moments.deviations) deviation = std::sqrt(deviation + 1e-12);
    for_each_cell([&](size_t index, float& cell) { cell /= moments.deviations[index]; });
    moments.products = CrossProduct(x.view());
    for_each_cell([](size_t, float& cell) { cell *= cell; });
    moments.squared_products = CrossProduct(x.view());
    return moments;
  }

  // `pair` is a place in the lower triangle.
  double Correlation(size_t pair) const { return std::clamp(products[pair] / rows, -1.0, 1.0); }
  // For normal features it is (1 - r^2)^2 / n, and heavy tails raise it.
  double VarianceOfCorrelation(size_t pair) const {
    const double squared = Correlation(pair) * Correlation(pair);
    const double tails = squared_products[pair] / rows / (1 + 2 * squared);
    return std::max(1.0, tails) * std::max(std::pow(1 - squared, 2), 1e-4) / rows;
  }

  double rows = 0;
  std::vector<double> means;
  std::vector<double> deviations;
  std::vector<double> products;  // Of the standardised features.
  std::vector<double> squared_products;
};

}  // namespace

absl::StatusOr<std::vector<ChangedPair>> FindChangedPairs(std::span<const Column> columns,
                                                          const RowSet& all_rows, Work& work) {
  RB_ASSIGN_OR_RETURN(std::vector<Feature> features,
                      FitFeatures(columns, all_rows.rows, Scaling::kStandard, work));
  KeepFirstFeaturesOfEachColumn(kPairedFeaturesOfAColumn, features);
  features.resize(std::min(features.size(), kMostPairedFeatures));
  const size_t width = features.size();
  const RowSet rows = EvenlySpaced(all_rows, kMostProducts / (width * width));
  std::vector<ChangedPair> pairs;
  if (width < 2 || !rows.has_both_classes()) return pairs;
  const std::span<const uint32_t> both = rows.rows;
  RB_ASSIGN_OR_RETURN(const PairedMoments newer,
                      PairedMoments::Of(features, columns, both.first(rows.positive_count), work));
  RB_ASSIGN_OR_RETURN(
      const PairedMoments baseline,
      PairedMoments::Of(features, columns, both.subspan(rows.positive_count), work));

  // A little above the largest of that many standard normal values.
  const double standing_out = std::sqrt(2 * std::log(static_cast<double>(width * width)));
  std::vector<std::tuple<double, size_t, size_t>> changes;
  for (size_t second = 0; second < width; ++second) {
    for (size_t first = 0; first < second; ++first) {
      const size_t pair = second * width + first;
      const double z =
          std::abs(newer.Correlation(pair) - baseline.Correlation(pair)) /
          std::sqrt(newer.VarianceOfCorrelation(pair) + baseline.VarianceOfCorrelation(pair));
      if (z >= standing_out && features[first].column != features[second].column)
        changes.emplace_back(z, first, second);
    }
  }
  std::ranges::sort(changes, std::greater<>());
  const auto mean = [&](size_t index) { return (newer.means[index] + baseline.means[index]) / 2; };
  const auto deviation = [&](size_t index) {
    return (newer.deviations[index] + baseline.deviations[index]) / 2;
  };
  for (const auto& [z, first, second] : changes) {
    const auto is_of_the_same_columns = [&, a = first, b = second](const ChangedPair& known) {
      return known.features[0].column == features[a].column &&
             known.features[1].column == features[b].column;
    };
    if (std::ranges::any_of(pairs, is_of_the_same_columns)) continue;
    pairs.push_back({{features[first], features[second]},
                     {mean(first), mean(second)},
                     {deviation(first), deviation(second)},
                     newer.Correlation(second * width + first),
                     baseline.Correlation(second * width + first)});
    if (pairs.size() == kMostPairs) break;
  }
  return pairs;
}

absl::StatusOr<Column> EvidenceOfPair(const ChangedPair& pair, std::span<const Column> columns,
                                      Work& work) {
  std::vector<uint32_t> rows(columns.front().size());
  std::iota(rows.begin(), rows.end(), 0);
  RB_RETURN_IF_ERROR(work.Reserve(sizeof(float) * rows.size(), "a pair of columns"));
  RB_ASSIGN_OR_RETURN(const FeatureMatrix cells, ReadFeatures(pair.features, columns, rows, work));
  Column evidence;
  evidence.singles.reserve(rows.size());
  for (const uint32_t row : rows) {
    const double x = (cells.view().row(row)[0] - pair.means[0]) / pair.deviations[0];
    const double y = (cells.view().row(row)[1] - pair.means[1]) / pair.deviations[1];
    const auto distance = [x, y](double correlation) {
      const double r = std::clamp(correlation, -0.999, 0.999);
      return (x * x - 2 * r * x * y + y * y) / (2 * (1 - r * r));
    };
    evidence.singles.push_back(
        static_cast<float>(distance(pair.baseline_correlation) - distance(pair.correlation)));
  }
  return evidence;
}

}  // namespace rankbound
