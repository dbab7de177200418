#ifndef RANKBOUND_CORE_BOUND_RATE_SLACK_H_
#define RANKBOUND_CORE_BOUND_RATE_SLACK_H_

#include "core/base/delta.h"
#include "core/interval/roc_band.h"

namespace rankbound {

// With probability 1 - delta, the true share of a class above every threshold is at most the
// HighestRate of the share among `count` independent rows; and likewise at least the LowestRate.
// Needs a delta of at most 1/2. See "The ROC band" in docs/sample-bounds.md.
RateSlack SlackOfClass(double count, Delta delta);

// The same from two inequalities, which are wider. SlackOfClass takes them for large classes.
RateSlack SlackByInequalities(double count, Delta delta);

// The true shares that a sample's share allows.
double HighestRate(double rate, RateSlack slack);
double LowestRate(double rate, RateSlack slack);

// The chance that some true share is above HighestRate. It is exact for continuous scores, but for
// rounding that errs high, and ties only lower it. O(count^1.5).
double ChanceOfCrossing(int count, RateSlack slack);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_RATE_SLACK_H_
