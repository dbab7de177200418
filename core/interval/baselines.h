#ifndef RANKBOUND_CORE_INTERVAL_BASELINES_H_
#define RANKBOUND_CORE_INTERVAL_BASELINES_H_

#include "core/base/delta.h"
#include "core/base/interval.h"
#include "core/metric/auc.h"

namespace rankbound {

// Earlier finite-sample intervals for the AUC, kept for comparison. They assume what
// DominanceInterval does.

// Every AUC within relative entropy ln(1 / delta) / k of the sample's, k the rarer class's count.
Interval ChernoffInterval(const PairMoments& moments, Delta delta, Sides sides);

// Agarwal and others (2005), from McDiarmid's inequality.
Interval AgarwalInterval(const PairMoments& moments, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_BASELINES_H_
