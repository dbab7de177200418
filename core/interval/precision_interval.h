#ifndef RANKBOUND_CORE_INTERVAL_PRECISION_INTERVAL_H_
#define RANKBOUND_CORE_INTERVAL_PRECISION_INTERVAL_H_

#include <string_view>

#include "core/base/delta.h"
#include "core/sample/score_sample.h"

namespace rankbound {

inline constexpr std::string_view kMeanPrecisionMethod = "mean-precision/1";

// Finite-sample interval for the average precision of a scorer that never saw these rows.
//
// Holds with probability 1 - delta for any score distribution, ties included, if rows are
// independent. `prevalence` is a stated one, or else the sample's own under fixed class weights,
// for rows whose chance of being kept those weights undo. Derived in docs/intervals.md. Two passes
// over the groups, and O(sqrt(rows)) logarithms.
Interval AveragePrecisionInterval(const ScoreSample& sample, double prevalence, Delta delta,
                                  Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_PRECISION_INTERVAL_H_
