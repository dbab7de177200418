#ifndef RANKBOUND_CORE_TRAIN_BOUND_DESCENT_H_
#define RANKBOUND_CORE_TRAIN_BOUND_DESCENT_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/certify/pac_bayes.h"
#include "core/certify/pairs.h"
#include "core/train/weight_fit.h"

namespace rankbound {

// The PAC-Bayes bound as a function of the posterior's mean, on a fixed sample of pairs.
struct BoundObjective {
  FeatureView coordinates;
  std::span<const RowPair> pairs;
  std::span<const double> distances;  // Of each pair, in the kernel's space.
  Vector prior_direction;             // Of length 1, or all zeros.
  double log_term = 0;
  double rarer_count = 0;
};

// Descends the bound from `start`, with the point's margin and prior length held. The fit's
// objective is the estimated bound on the share of misranked pairs.
absl::StatusOr<WeightFit> DescendBound(const BoundObjective& objective, const PacBayesPoint& point,
                                       Vector start, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_BOUND_DESCENT_H_
