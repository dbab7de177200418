#ifndef RANKBOUND_CORE_BOUND_TWO_SAMPLE_BET_H_
#define RANKBOUND_CORE_BOUND_TWO_SAMPLE_BET_H_

#include "core/base/guarantee.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Whether TwoSampleBet is narrower than the staircase on normal scores. It goes by the counts.
bool TwoSampleBetApplies(const ScoreSample& a, const ScoreSample& b);

// Finite-sample interval for a's true AUC less b's, by the product of a matching bet on each.
//
// Holds with probability 1 - delta if all rows of both samples are independent. Derived in
// docs/sample-bounds.md, under "Two samples".
Bound TwoSampleBet(const ScoreSample& a, const ScoreSample& b, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_TWO_SAMPLE_BET_H_
