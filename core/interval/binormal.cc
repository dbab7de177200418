#include "core/interval/binormal.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/distributions.h"
#include "core/base/work.h"
#include "core/interval/delong.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

double ShiftOf(double auc) { return std::numbers::sqrt2 * NormalQuantile(auc); }

// Calls visit(x, chance) at evenly spaced values x of a standard normal variable, from the lowest.
template <typename Visit>
void OverNormal(double step, Visit visit) {
  const int last = static_cast<int>(std::lround(12 / step));
  for (int index = -last; index <= last; ++index) {
    visit(index * step, NormalDensity(index * step) * step);
  }
}

// A row's gap is its placement less the AUC. This is its mean under a scorer with this AUC, given
// that another scorer, which has this correlation with it, puts the row x deviations the right way.
class MeanGap {
 public:
  MeanGap(std::optional<double> auc, double correlation)
      : auc_(auc), shift_(auc ? ShiftOf(*auc) : 0), correlation_(correlation) {}

  double operator()(double x) const {
    if (!auc_) return 0;
    return NormalCdf((shift_ + correlation_ * x) / std::sqrt(2 - correlation_ * correlation_)) -
           *auc_;
  }

 private:
  std::optional<double> auc_;
  double shift_;
  double correlation_;
};

// Over the rows of the other class, the covariance of their gaps in the lead with their outcomes
// against one row, both taken from the side of the scorer with this AUC.
class GapCovariance {
 public:
  GapCovariance(std::optional<double> auc, std::optional<double> other_auc, double correlation) {
    if (!auc) return;
    shift_ = ShiftOf(*auc);
    const MeanGap own(auc, 1);
    const MeanGap other(other_auc, correlation);
    sums_ = {0};
    OverNormal(kStep, [&](double x, double chance) {
      sums_.push_back(sums_.back() + chance * (own(x) - other(x)));
    });
  }

  // The gaps have a mean of 0, so the rows that win add up to minus those that lose.
  double operator()(double x) const {
    if (sums_.empty()) return 0;
    const auto last = static_cast<double>(sums_.size() - 1);
    const double place = std::clamp(last / 2 - (shift_ + x) / kStep, 0.0, last - 1);
    const auto below = static_cast<size_t>(place);
    return -std::lerp(sums_[below], sums_[below + 1], place - std::floor(place));
  }

 private:
  static constexpr double kStep = 0.05;
  double shift_ = 0;
  std::vector<double> sums_;
};

// The variance of one pair's outcome, or of the difference of its two. Their covariance is the
// bivariate normal density, integrated over the correlations from 0 to the scorers'.
double PairSpread(const BinormalScorers& scorers) {
  const double own = scorers.auc * (1 - scorers.auc);
  if (!scorers.other_auc) return own;
  constexpr int kSteps = 64;
  const double a = NormalQuantile(scorers.auc);
  const double b = NormalQuantile(*scorers.other_auc);
  const double step = std::asin(scorers.correlation) / kSteps;
  double covariance = 0;
  for (int index = 0; index < kSteps; ++index) {
    const double r = std::sin((index + 0.5) * step);
    covariance += step * NormalDensity(a) * NormalDensity((b - r * a) / std::sqrt(1 - r * r));
  }
  return own + *scorers.other_auc * (1 - *scorers.other_auc) - 2 * covariance;
}

// Calls visit(positive, index, quantile, rows) for each run of a class's rows, in order.
template <typename Visit>
void OverQuantiles(SampleSize size, int64_t most_cells, Visit visit) {
  for (const bool positive : {false, true}) {
    const int64_t rows = positive ? size.positives : size.negatives;
    const int64_t cells = std::min(rows, most_cells);
    for (int64_t cell = 0; cell < cells; ++cell) {
      const int64_t first = rows * cell / cells;
      const int64_t end = rows * (cell + 1) / cells;
      visit(positive, cell, NormalQuantile(0.5 * (first + end) / rows), end - first);
    }
  }
}

}  // namespace

double PlacementSpread(const BinormalScorers& scorers) {
  const MeanGap own(scorers.auc, 1);
  const MeanGap other(scorers.other_auc, 1);
  const MeanGap other_given_own(scorers.other_auc, scorers.correlation);
  double spread = 0;
  OverNormal(0.05, [&](double x, double chance) {
    spread += chance * (own(x) * (own(x) - 2 * other_given_own(x)) + std::pow(other(x), 2));
  });
  return std::max(spread, 0.0);
}

// The estimate is the mean of the two classes' squared gaps, weighted by 1/n and 1/m. A row moves
// its own class's part by its square, and the other's by twice its GapCovariance.
SamplingNoise SamplingNoiseOf(const BinormalScorers& scorers, SampleSize size) {
  const MeanGap own(scorers.auc, 1);
  const MeanGap other(scorers.other_auc, 1);
  const GapCovariance by_own(scorers.auc, scorers.other_auc, scorers.correlation);
  const GapCovariance by_other(scorers.other_auc, scorers.auc, scorers.correlation);
  const double apart = std::sqrt(1 - std::pow(scorers.correlation, 2));
  const double spread = PlacementSpread(scorers);
  const double of_positive = 1 / static_cast<double>(size.positives);
  const double of_negative = 1 / static_cast<double>(size.negatives);
  const double both = of_positive + of_negative;
  double variance = 0;
  double covariance = 0;
  OverNormal(0.25, [&](double x, double chance_of_x) {
    const double own_gap = own(x);
    OverNormal(0.25, [&](double noise, double chance_of_noise) {
      const double y = scorers.correlation * x + apart * noise;
      const double gap = own_gap - other(y);
      const double on_others = 2 * (by_own(x) + by_other(y) - spread);
      for (const double of_row : {of_positive, of_negative}) {
        const double effect = (of_row * (gap * gap - spread) + (both - of_row) * on_others) / both;
        variance += chance_of_x * chance_of_noise * of_row * effect * effect;
        covariance += chance_of_x * chance_of_noise * of_row * effect * gap;
      }
    });
  });
  if (!(spread > 0 && variance > 0)) return {};
  const double of_pairs =
      std::max(0.0, PairSpread(scorers) - 2 * spread) * of_positive * of_negative;
  const double of_lead = std::sqrt(spread * both + of_pairs);
  return {.mean_spread = spread + 2 * of_pairs / both,
          .of_lead = of_lead,
          .of_spread = std::sqrt(variance) / spread,
          .correlation = covariance / (of_lead * std::sqrt(variance))};
}

ScoreSample TypicalSample(double auc, SampleSize size) {
  const double shift = ShiftOf(auc);
  std::vector<double> scores;
  std::vector<uint8_t> labels;
  std::vector<double> counts;
  OverQuantiles(size, 1000, [&](bool positive, int64_t, double quantile, int64_t rows) {
    scores.push_back(positive * shift + quantile);
    labels.push_back(positive);
    counts.push_back(rows);
  });
  Work work;
  return *ScoreSample::FromCounts(scores, labels, counts, work);
}

// What sets the scorers apart lies at even quantiles. What they share follows the multiples of the
// golden ratio, which spread evenly over any run of those.
TypicalPairs::TypicalPairs(const BinormalScorers& scorers, SampleSize size) {
  const double shift = ShiftOf(scorers.auc);
  const double other_shift = ShiftOf(scorers.other_auc.value_or(scorers.auc));
  OverQuantiles(size, 2000, [&](bool positive, int64_t cell, double quantile, int64_t rows) {
    const double turn = std::fmod(0.5 + static_cast<double>(cell) * std::numbers::phi, 1);
    const double shared = std::sqrt((1 + scorers.correlation) / 2) * NormalQuantile(turn);
    const double apart = std::sqrt((1 - scorers.correlation) / 2) * quantile;
    scores.push_back(positive * shift + shared + apart);
    other_scores.push_back(positive * other_shift + shared - apart);
    labels.push_back(positive);
    counts.push_back(rows);
  });
}

std::optional<double> SpreadOfTypicalSample(const BinormalScorers& scorers, SampleSize size) {
  std::optional<double> error;
  if (scorers.other_auc) {
    const TypicalPairs rows(scorers, size);
    std::vector<double> gaps = PlacementGaps(rows.scores, rows.design());
    const std::vector<double> other_gaps = PlacementGaps(rows.other_scores, rows.design());
    for (size_t row = 0; row < gaps.size(); ++row) gaps[row] -= other_gaps[row];
    error = StandardErrorOfGaps(gaps, rows.design());
  } else {
    error = DeLongStandardError(PairMomentsOf(TypicalSample(scorers.auc, size)));
  }
  if (!error) return std::nullopt;
  return *error * *error / (1.0 / size.positives + 1.0 / size.negatives);
}

}  // namespace rankbound
