#ifndef RANKBOUND_CORE_INTERVAL_MATCHING_H_
#define RANKBOUND_CORE_INTERVAL_MATCHING_H_

#include "core/base/delta.h"
#include "core/base/interval.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Finite-sample interval for the AUC of a scorer that never saw these rows. It bets on disjoint
// (positive, negative) pairs and averages the wealth over every way to form them, so it gains from
// low variance and from the surplus of the larger class.
//
// Holds with probability 1 - delta for any score distribution, ties included, if rows are
// independent. Derived in docs/intervals.md. Draws nothing at random. O(k^1.5) up to k = 10,000
// rows of the rarer class, and one pass over the groups beyond.
Interval MatchingInterval(const ScoreSample& sample, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_MATCHING_H_
