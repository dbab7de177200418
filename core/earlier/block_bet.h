#ifndef RANKBOUND_CORE_EARLIER_BLOCK_BET_H_
#define RANKBOUND_CORE_EARLIER_BLOCK_BET_H_

#include "core/base/delta.h"
#include "core/earlier/cuttings.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Whether blocks are narrower than the matching bet, and quick enough. Depends on the class counts
// and delta alone.
bool BlockBetApplies(const ScoreSample& sample, Delta delta, Sides sides);

// The interval "block-bet/1", which is kept so that earlier certificates verify. Use
// GuaranteedInterval instead: this one holds on average over the seed of its cuttings, which is no
// proof for the one seed that it uses. docs/certificates.md describes it.
Interval BlockBetInterval(const ScoreSample& sample, Delta delta, Sides sides);

// The mean over the cuttings of a wealth whose expectation is at most 1 if the true AUC, or one
// minus it when `mirrored`, is at most `theta`.
double AimedWealth(const Cuttings& cuttings, bool mirrored, double theta, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_EARLIER_BLOCK_BET_H_
