#ifndef RANKBOUND_CORE_INTERVAL_BLOCK_BET_H_
#define RANKBOUND_CORE_INTERVAL_BLOCK_BET_H_

#include "core/base/delta.h"
#include "core/base/interval.h"
#include "core/interval/cuttings.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Whether blocks are narrower than the matching bet, and quick enough. Depends on the class counts
// and delta alone.
bool BlockBetApplies(const ScoreSample& sample, Delta delta, Sides sides);

// Finite-sample interval for the AUC of a scorer that never saw these rows. It bets on block after
// block, each bet aimed at just reaching the wealth that rules an AUC out. Close to an AUC of 1,
// and wherever it does not apply, it is MatchingInterval.
//
// Holds with probability 1 - delta, over the rows and its seeded draws, for any score distribution,
// if rows are independent. Derived in docs/intervals.md.
Interval BlockBetInterval(const ScoreSample& sample, Delta delta, Sides sides);

// The mean over the cuttings of a wealth whose expectation is at most 1 if the true AUC, or one
// minus it when `mirrored`, is at most `theta`.
double AimedWealth(const Cuttings& cuttings, bool mirrored, double theta, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_BLOCK_BET_H_
