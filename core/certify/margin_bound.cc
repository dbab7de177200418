#include "core/certify/margin_bound.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/model/kernel_table.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// B / margin runs over 2^(step / 2 - 2).
constexpr int kNormGridSize = 32;
constexpr double kMostExactOperations = 1 << 28;

// The scores of each class in rising order, measured from a negative in the middle.
class SortedClasses {
 public:
  explicit SortedClasses(const RankedRows& sample) {
    const double origin = sample.negative_scores().front();
    ParallelFor(2, [&](size_t side) {
      const auto scores = side == 0 ? sample.positive_scores() : sample.negative_scores();
      std::vector<uint64_t> keys(scores.size());
      std::transform(scores.begin(), scores.end(), keys.begin(), OrderKey);
      SortKeys(keys);
      sorted_[side].reserve(keys.size());
      for (const uint64_t key : keys) sorted_[side].push_back(FromOrderKey(key) - origin);
    });
  }

  // The mean over the pairs of (level - (positive - negative))+.
  double MeanShortfall(double level) const {
    const auto& [positives, negatives] = sorted_;
    size_t first = negatives.size();
    long double above = 0;
    long double total = 0;
    for (size_t place = positives.size(); place-- > 0;) {
      const double threshold = positives[place] - level;
      for (; first > 0 && negatives[first - 1] > threshold; --first) above += negatives[first - 1];
      total += above - static_cast<long double>(threshold) * (negatives.size() - first);
    }
    return static_cast<double>(total / positives.size() / negatives.size());
  }

 private:
  std::array<std::vector<double>, 2> sorted_;
};

std::vector<double> SquaredLengths(FeatureView x, const Kernel& kernel) {
  std::vector<double> squares(x.rows, 1);
  if (kernel.kind == KernelKind::kRbf) return squares;
  ParallelRanges(x.rows, RowsPerTask(x.width), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) squares[row] = kernel.Value(x.row(row), x.row(row));
  });
  return squares;
}

double MeanOf(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

// The mean over the pairs of |x - x'|^2: the classes' variances plus the squared gap of their
// means.
double MeanSquaredDistance(LabelledView rows) {
  Moments moments[2];
  ParallelFor(2, [&](size_t side) {
    moments[side] = MomentsOf(side == 0 ? rows.positives() : rows.negatives());
  });
  double distance = moments[0].variance + moments[1].variance;
  for (size_t index = 0; index < rows.x.width; ++index) {
    distance += std::pow(moments[0].mean[index] - moments[1].mean[index], 2);
  }
  return distance;
}

// The ranker, scaled to some norm, at some margin.
struct ScaledRanker {
  double norm_bound = 0;
  double loss = 0;
};

}  // namespace

// 5s, with s = sqrt((1/n + 1/m) ln(2 / delta) / 2). See "Theorem 1 and Lemma 4" in
// docs/certificates.md.
double ConfidenceTerm(double positives, double negatives, Delta delta) {
  return 5 * std::sqrt((1 / positives + 1 / negatives) * std::log(2 / delta.value()) / 2);
}

// S = the sum over the pairs of K(x, x) + K(x', x') - 2 K(x, x').
absl::StatusOr<double> PairDistanceSum(LabelledView rows, const Kernel& kernel, Work& work) {
  const double pairs = static_cast<double>(rows.positive_count) * rows.negative_count();
  if (kernel.kind == KernelKind::kLinear) return pairs * MeanSquaredDistance(rows);
  const double positive_square = MeanOf(SquaredLengths(rows.positives(), kernel));
  const double negative_square = MeanOf(SquaredLengths(rows.negatives(), kernel));
  double mean_value = 0;
  if (pairs * (rows.x.width + 16) <= kMostExactOperations) {
    const bool flip = rows.positive_count > rows.negative_count();
    const FeatureView many = flip ? rows.positives() : rows.negatives();
    RB_ASSIGN_OR_RETURN(
        const KernelTable table,
        KernelTable::Create(kernel, flip ? rows.negatives() : rows.positives(), work));
    std::vector<double> means(many.rows);
    RB_RETURN_IF_ERROR(table.VisitInParallel(
        many, work,
        [&](size_t row, std::span<const double> values) { means[row] = MeanOf(values); }));
    mean_value = MeanOf(means);
  } else if (kernel.kind == KernelKind::kRbf) {
    mean_value = std::exp(-kernel.gamma * MeanSquaredDistance(rows));  // Jensen.
  } else {
    mean_value = -std::sqrt(positive_square) * std::sqrt(negative_square);  // Cauchy-Schwarz.
  }
  return pairs * std::max(0.0, positive_square + negative_square - 2 * mean_value);
}

// error <= empirical_loss + complexity + confidence. For the norm bound B and the margin rho,
//
//   complexity = 2 (B / rho) sqrt(2 (n + m) S) / nm             in Theorem 6,
//   complexity = 4 (B / rho) radius sqrt(2 (1/n + 1/m))         in equation 14.
absl::StatusOr<std::array<AucBound, 2>> MarginBounds(const RankedRows& sample,
                                                     const MarginOptions& options, Delta delta,
                                                     Work& work) {
  const double norm = sample.geometry.norm;
  if (options.norm_bound && norm > *options.norm_bound * (1 + 1e-12)) {
    return InvalidArgument(
        "the ranker's norm is {}, above the {} that was given as `norm_bound`; leave that out",
        norm, *options.norm_bound);
  }
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow((2 * sizeof(double) + sizeof(uint64_t)) * sample.scores.size(), "Theorem 6"));
  const double n = sample.rows.positive_count;
  const double m = sample.rows.negative_count();
  RB_ASSIGN_OR_RETURN(const double distances, PairDistanceSum(sample.rows, sample.kernel, work));
  const std::vector<double> squares = SquaredLengths(sample.rows.x, sample.kernel);
  const double radius = std::sqrt(*std::max_element(squares.begin(), squares.end()));
  // The second term of each bound, for B / margin = 1.
  const std::array<double, 2> slopes = {2 * std::sqrt(2 * (n + m) * distances) / (n * m),
                                        4 * radius * std::sqrt(2 * (n + m) / (n * m))};

  const SortedClasses sorted(sample);
  const double misranked = options.loss == MarginLoss::kRamp ? sorted.MeanShortfall(0) : 0;
  const auto loss_at = [&](double level) {
    return norm > 0 ? std::max(0.0, (sorted.MeanShortfall(level) - misranked) / level) : 1;
  };
  std::vector<ScaledRanker> grid;
  if (options.norm_bound) grid.push_back({*options.norm_bound, loss_at(options.margin)});
  for (int step = 0; step < kNormGridSize && !options.norm_bound; ++step) {
    const double ratio = std::exp2(step / 2.0 - 2);
    // From here on the second term alone is above 1.
    if (step > 0 && slopes[0] * ratio > 1) break;
    RB_RETURN_IF_ERROR(work.Check());
    grid.push_back({ratio * options.margin, loss_at(norm / ratio)});
  }
  const double statements = sample.choices * (options.norm_bound ? 1.0 : kNormGridSize);
  const double confidence_term = ConfidenceTerm(n, m, delta.Split(statements));

  std::array<AucBound, 2> bounds;
  for (size_t which = 0; which < 2; ++which) {
    const auto complexity = [&](const ScaledRanker& scaled) {
      return slopes[which] * scaled.norm_bound / options.margin;
    };
    const ScaledRanker best =
        *std::min_element(grid.begin(), grid.end(), [&](const auto& a, const auto& b) {
          return a.loss + complexity(a) < b.loss + complexity(b);
        });
    const double error = best.loss + complexity(best) + confidence_term;
    bounds[which] = {
        .guarantee = UniformGuarantee(which == 0 ? kTheorem6Method : kEquation14Method, delta),
        .auc_lower_bound = std::max(0.0, 1 - error),
        .terms = {{"empirical_loss", best.loss},
                  {"complexity", complexity(best)},
                  {"confidence", confidence_term},
                  {"error_bound", error},
                  {"norm_bound", best.norm_bound},
                  {"margin", options.margin},
                  which == 0 ? Term{"pair_distance_sum", distances} : Term{"radius", radius},
                  {"union_size", statements}},
        .delta_spent = {{"uniform_deviation", delta.value() / 2},
                        {"rademacher_estimate", delta.value() / 2}}};
  }
  return bounds;
}

}  // namespace rankbound
