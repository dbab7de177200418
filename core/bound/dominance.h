#ifndef RANKBOUND_CORE_BOUND_DOMINANCE_H_
#define RANKBOUND_CORE_BOUND_DOMINANCE_H_

#include <cstdint>

#include "core/base/delta.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Finite-sample interval for the AUC of a scorer that never saw these rows.
//
// Holds with probability 1 - delta for any score distribution, ties included, if rows are
// independent. Derived in docs/intervals.md.
Interval DominanceInterval(const ScoreSample& sample, Delta delta, Sides sides);

// The same for any `mean` that is an average of means of `terms` independent values in [0, 1].
Interval DominanceInterval(double mean, int64_t terms, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_DOMINANCE_H_
