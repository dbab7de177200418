#ifndef RANKBOUND_CORE_INTERVAL_TWO_SAMPLE_DIFFERENCE_H_
#define RANKBOUND_CORE_INTERVAL_TWO_SAMPLE_DIFFERENCE_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/bound/pair_of_samples.h"

namespace rankbound {

using SampleBound = absl::FunctionRef<absl::StatusOr<Bound>(Delta, Sides)>;

// Finite-sample interval for a's true value less b's, from any finite-sample bounds on two values
// in [0, 1]. Holds with probability 1 - delta if theirs do, and `relation` is true. Derived in
// docs/sample-bounds.md, under "Two samples".
absl::StatusOr<Bound> DifferenceOfTwoSamples(SampleBound a, SampleBound b,
                                             const PairOfSamples& relation, Delta delta,
                                             Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_TWO_SAMPLE_DIFFERENCE_H_
