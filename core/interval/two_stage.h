#ifndef RANKBOUND_CORE_INTERVAL_TWO_STAGE_H_
#define RANKBOUND_CORE_INTERVAL_TWO_STAGE_H_

#include "core/base/delta.h"
#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Whether TwoStageInterval can differ from MatchingInterval. Depends on the class counts and delta
// alone: at 95% it takes about 65 rows of each class, or 35 of a rare one.
bool TwoStageApplies(const ScoreSample& sample, Delta delta, Sides sides);

// Finite-sample interval for the AUC of a scorer that never saw these rows, nearly as narrow as
// DeLong's. Each value of the AUC is tested by one of three bounds, chosen by the counts, delta and
// that value: the matching bet near 0 and 1, the two-stage bound further in, and the joint bound in
// the middle of a very large sample.
//
// Holds with probability 1 - delta for any score distribution, ties included, if rows are
// independent. Derived in docs/intervals.md. Draws nothing at random. One pass over the groups.
// `moments` is PairMomentsOf(sample).
Interval TwoStageInterval(const ScoreSample& sample, const PairMoments& moments, Delta delta,
                          Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_TWO_STAGE_H_
