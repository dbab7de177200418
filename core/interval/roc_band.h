#ifndef RANKBOUND_CORE_INTERVAL_ROC_BAND_H_
#define RANKBOUND_CORE_INTERVAL_ROC_BAND_H_

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/metric/roc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// How far one class's true rate above a threshold may lie from the sample's, at all thresholds.
struct RateSlack {
  double distance = 1;
  double relative_entropy = std::numeric_limits<double>::infinity();
};

// Two staircases that the true ROC curve lies between. Whatever rises with the curve, such as
// PartialAuc, TprAt or RankStatisticOfCurve, lies between its values on the two.
struct RocBand {
  RocCurve lower;
  RocCurve upper;
  // If there are any, the true curve even lies above one of these, and below one of those. That
  // gives narrower ranges than the edges do.
  std::vector<RocCurve> tighter_lower;
  std::vector<RocCurve> tighter_upper;

  template <typename Statistic>
  Interval Range(Statistic statistic) const {
    if (tighter_lower.empty()) return {statistic(lower), statistic(upper)};
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const RocCurve& edge : tighter_lower)
      range.lower = std::min<double>(range.lower, statistic(edge));
    for (const RocCurve& edge : tighter_upper)
      range.upper = std::max<double>(range.upper, statistic(edge));
    return range;
  }
};

// The band that holds whenever both slacks do. More `steps` make it tighter: the staircases give
// away about 1 / steps of area each.
RocBand BandAround(std::span<const RocPoint> curve, RateSlack positives, RateSlack negatives,
                   int steps);

// Finite-sample band around `curve`, which is RocOf(sample), for a scorer that never saw these
// rows. Holds everywhere at once with probability 1 - delta. Derived in docs/sample-bounds.md.
// Without `steps` it takes enough to cost about 1% of the width.
RocBand GuaranteedBand(const ScoreSample& sample, std::span<const RocPoint> curve, Delta delta,
                       int steps = 0);

// What GuaranteedBand, and every range read from it, promises.
Guarantee BandGuarantee(Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_ROC_BAND_H_
