#ifndef RANKBOUND_CORE_BOUND_MULTI_STAGE_BOUND_H_
#define RANKBOUND_CORE_BOUND_MULTI_STAGE_BOUND_H_

#include <span>

#include "core/base/delta.h"
#include "core/bound/placement_moments.h"

namespace rankbound {

// One class's part in a weighted mean of pairwise AUCs.
struct ClassStage {
  double weight = 0;  // Of the pairs that it is in. These add up to 2.
  // A row's weighted mean outcome, where every other class has one more row, against which it
  // loses.
  PlacementMoments placements;
};

// The two-stage bound with one stage for each class: a lower bound on the true weighted mean. Holds
// with probability 1 - delta if rows are independent. Derived in docs/sample-bounds.md.
double MultiStageLowerEnd(std::span<const ClassStage> stages, Delta delta);

// The R^2 that the squared positive parts of `count` standard normals exceed with chance delta.
double SquaredRadius(int count, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_MULTI_STAGE_BOUND_H_
