#ifndef RANKBOUND_CORE_METRIC_AUC_H_
#define RANKBOUND_CORE_METRIC_AUC_H_

#include "core/sample/tally.h"

namespace rankbound {

// The share of (positive, negative) pairs in which the positive scores higher, a tie counting half.
double Auc(const Tally& tally);

inline double Gini(double auc) { return 2 * auc - 1; }

// The first two moments of the pairs' outcomes. A row's placement is its mean outcome against the
// other class.
struct PairMoments {
  double positives = 0;
  double negatives = 0;
  double auc = 0;
  double tied_share = 0;
  // Mean squared distances of each class's placements from the AUC.
  double positive_spread = 0;
  double negative_spread = 0;
};

PairMoments PairMomentsOf(const Tally& tally);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_AUC_H_
