#include "core/interval/delong.h"

#include <algorithm>
#include <cmath>

#include "core/base/normal.h"

namespace rankbound {

// The root of var(positives' placements) / n + var(negatives' placements) / m, each variance
// dividing by its count less one. See "Approximate intervals" in docs/intervals.md.
std::optional<double> DeLongStandardError(const PairMoments& moments) {
  if (moments.positives < 2 || moments.negatives < 2) return std::nullopt;
  const double variance = moments.positive_spread / (moments.positives - 1) +
                          moments.negative_spread / (moments.negatives - 1);
  if (variance <= 0) return std::nullopt;
  return std::sqrt(variance);
}

Interval NormalInterval(double estimate, double standard_error, Delta delta, Sides sides,
                        Interval range) {
  const double reach = -NormalQuantile(DeltaPerSide(delta, sides).value()) * standard_error;
  const auto cut = [&](double end) { return std::clamp(end, range.lower, range.upper); };
  return {.lower = sides == Sides::kUpper ? range.lower : cut(estimate - reach),
          .upper = sides == Sides::kLower ? range.upper : cut(estimate + reach)};
}

std::optional<Interval> DeLongInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  const PairMoments moments = PairMomentsOf(sample);
  const std::optional<double> standard_error = DeLongStandardError(moments);
  if (!standard_error) return std::nullopt;
  return NormalInterval(moments.auc, *standard_error, delta, sides);
}

}  // namespace rankbound
