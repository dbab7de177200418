#ifndef RANKBOUND_CORE_INTERVAL_BINNED_H_
#define RANKBOUND_CORE_INTERVAL_BINNED_H_

#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Finite-sample interval for the AUC of the scores before binning. `bins` has each row's bin for
// its score, and the edges were fixed without these rows. Pairs within a bin count as lost for the
// lower end and as won for the upper. Derived in docs/intervals.md.
Bound BinnedInterval(const ScoreSample& bins, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_BINNED_H_
