#ifndef RANKBOUND_CORE_BOUND_PAIR_BET_H_
#define RANKBOUND_CORE_BOUND_PAIR_BET_H_

#include <span>

#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/bound/pair_terms.h"

// Lower bounds on the mean outcome of a pair of rows or, when `mirrored`, on one minus that. Each
// holds with probability 1 - delta if the units are independent; the rows of one unit may depend on
// each other in any way. Derived in docs/sample-bounds.md. Meaningless once `work` has stopped.
namespace rankbound {

// For the mean over all pairs, given each unit's mass in each class. The masses must not depend on
// the scores, and need no cap. The units need not have one distribution.
double FixedSizesLowerEnd(const FixedPairs& terms, bool mirrored, Delta delta, Work& work);

// The same for the mean of two AUCs that may be far apart, such as that of one sample and one minus
// that of another. `both` has two parts.
double TwoPartLowerEnd(const MeanOfPairs& both, bool mirrored, Delta delta, Work& work);

// The same for the mean over folds, which have no unit in common. There must be an order of the
// folds in which each one's scorer depends on the earlier folds alone. It need not be this order.
double ForwardLowerEnd(std::span<const FixedPairs* const> folds, bool mirrored, Delta delta,
                       Work& work);

// For E A_st / E B_st in the population that the units are drawn from, of which no two can have a
// B_st above `pair_cap`.
double PopulationLowerEnd(const UnitPairs& terms, double pair_cap, bool mirrored, Delta delta,
                          Work& work);

// What any of them takes for each unit, at most.
size_t PairBetBytesPerUnit();

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PAIR_BET_H_
