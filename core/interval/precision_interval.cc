#include "core/interval/precision_interval.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/base/distributions.h"
#include "core/bound/mean_floor.h"

namespace rankbound {
namespace {

// The rows of each class at or above a score.
struct RowsAbove {
  // The noise of a count's root is the same at every count.
  double Depth() const { return std::sqrt(positives) + std::sqrt(negatives); }

  double positives = 0;
  double negatives = 0;
};

// Neighbouring positives, which are all bounded as the worst of them could be.
struct PositiveRun {
  double count = 0;
  RowsAbove first;
  RowsAbove last;
};

// Each run spans at most `depth`. Tied positives are always in one run, and lose nothing by it.
std::vector<PositiveRun> RunsOfPositives(const ScoreSample& sample, double depth) {
  std::vector<PositiveRun> runs;
  RowsAbove above;
  double end_of_run = 0;
  for (auto group = sample.groups().rbegin(); group != sample.groups().rend(); ++group) {
    above.positives += group->positives;
    above.negatives += group->negatives;
    if (group->positives == 0) continue;
    if (above.Depth() > end_of_run) {
      runs.push_back({.first = above});
      end_of_run = above.Depth() + depth;
    }
    runs.back().count += group->positives;
    runs.back().last = above;
  }
  return runs;
}

// A lower bound on G(i, j), the evidence of i hits and j misses that a hit's odds are above `odds`:
// the largest over a >= 0 of  i ln(1 + a) + (j + 1) ln(1 - a odds) - ln(1 + a/2).
double EvidenceOfHigherOdds(double hits, double misses, double odds) {
  const double a = (hits - 0.5 - (misses + 1) * odds) / (odds * (hits + misses + 0.5));
  if (!(a > 0 && std::isfinite(a))) return 0;
  return hits * std::log1p(a) + (misses + 1) * std::log1p(-a * odds) - std::log1p(a / 2);
}

// One end, as a lower bound on the positives' mean of x. That is the precision at a positive's
// score, or one less the precision when `mirrored`.
class PrecisionEnd {
 public:
  // The odds of x are `odds_scale` times those of a hit among the sample's rows.
  PrecisionEnd(double positives, double odds_scale, bool mirrored, Delta delta)
      : positives_(positives),
        odds_scale_(odds_scale),
        mirrored_(mirrored),
        z_(std::max(0.0, -NormalQuantile(delta.value()))),
        budget_((z_ * NormalDensity(z_) + (1 - z_ * z_) * NormalCdf(-z_)) / (2 * delta.value())) {}

  // Valid for any t > 0. The result is too low by up to about the share `stride` of its reach.
  double At(std::span<const PositiveRun> runs, double t, double stride) const {
    double sum = -z_ * z_ / 2 - budget_ / kShareOfMean;
    for (const PositiveRun& run : runs) sum += run.count * LeastTerm(run, t, stride);
    const double length = positives_ + 1;
    return 1 - (1 - t * std::expm1(sum / length)) / (1 - 0.5 / length) - kMarginForRounding;
  }

  double BestShift(std::span<const PositiveRun> runs) const {
    constexpr double kStride = 0.05;
    double t = std::sqrt(positives_) / 10;
    double best = At(runs, t, kStride);
    for (const double log_step : {3.0, 2.0, 1.0, 0.5, 0.25, 0.125}) {
      for (const double candidate : {t * std::exp(-log_step), t * std::exp(log_step)}) {
        const double end = At(runs, candidate, kStride);
        if (end <= best) continue;
        best = end;
        t = candidate;
        break;
      }
    }
    return t;
  }

 private:
  // Of the budget. The rest is for the errors of the single precisions.
  static constexpr double kShareOfMean = 0.25;

  // A lower bound on the least, over all odds, of  ln(1 + x/t) + 3w max(0, G - z^2/2).  As the odds
  // fall, the first part falls and the second rises, so each step takes the least of both.
  double LeastTerm(const PositiveRun& run, double t, double stride) const {
    constexpr double kNegligible = 1e-9;
    const double hits = mirrored_ ? run.first.negatives : run.first.positives - 1;
    const double misses = mirrored_ ? run.last.positives : run.last.negatives;
    if (hits < 2) return 0;  // G stays below ln 2.
    const double price = (1 / kShareOfMean - 1) / (2 * std::sqrt(run.last.positives * positives_));
    const auto x_at = [this](double odds) { return 1 / (1 + 1 / (odds * odds_scale_)); };
    const double reach = std::max(1.0, z_) * std::sqrt(1 / hits + 1 / (misses + 1));
    const double step = std::exp(-stride * reach);
    double odds = (hits - 0.5) / (misses + 1) * std::exp(-0.3 * std::min(1.0, z_) * reach);
    double least = std::log1p(x_at(odds) / t);
    for (;;) {
      const double cost =
          price * std::max(0.0, EvidenceOfHigherOdds(hits, misses, odds) - z_ * z_ / 2);
      if (cost >= least || !(x_at(odds) > kNegligible)) return std::min(least, cost);
      // No x above this one can give less, so the walk may skip to it.
      const double harmless = t * std::expm1(least - cost);
      odds *= step;
      if (harmless < 1) odds = std::min(odds, harmless / (1 - harmless) / odds_scale_);
      least = std::min(least, std::log1p(x_at(odds) / t) + cost);
    }
  }

  double positives_;
  double odds_scale_;
  bool mirrored_;
  double z_;
  double budget_;  // E max(0, N^2/2 - z^2/2) over a standard normal N above 0, divided by delta.
};

}  // namespace

Interval AveragePrecisionInterval(const ScoreSample& sample, double prevalence, Delta delta,
                                  Sides sides) {
  const RowsAbove all{sample.positive_mass(), sample.negative_mass()};
  const double odds_scale = prevalence / (1 - prevalence) * all.negatives / all.positives;
  const std::vector<PositiveRun> rough = RunsOfPositives(sample, all.Depth() / 50);
  const std::vector<PositiveRun> fine =
      RunsOfPositives(sample, std::max(0.05, all.Depth() / 50'000));
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const PrecisionEnd end(all.positives, mirrored ? 1 / odds_scale : odds_scale, mirrored, each);
    return std::max(0.0, end.At(fine, end.BestShift(rough), /*stride=*/0.01));
  });
}

}  // namespace rankbound
