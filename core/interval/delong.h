#ifndef RANKBOUND_CORE_INTERVAL_DELONG_H_
#define RANKBOUND_CORE_INTERVAL_DELONG_H_

#include <optional>

#include "core/base/delta.h"
#include "core/base/interval.h"
#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// DeLong's estimate of the standard error of the AUC. Empty where it is undefined (one row in a
// class) or zero (perfect separation, a constant score).
std::optional<double> DeLongStandardError(const PairMoments& moments);

// The normal interval around `estimate`, cut to `range`.
Interval NormalInterval(double estimate, double standard_error, Delta delta, Sides sides,
                        Interval range = {});

// The interval in common use. It is only asymptotic, and misses far more often than delta when a
// class is small or the AUC is high.
std::optional<Interval> DeLongInterval(const ScoreSample& sample, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_DELONG_H_
