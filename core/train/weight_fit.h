#ifndef RANKBOUND_CORE_TRAIN_WEIGHT_FIT_H_
#define RANKBOUND_CORE_TRAIN_WEIGHT_FIT_H_

#include <functional>

#include "core/train/linear_algebra.h"

namespace rankbound {

// What a learner of one weight a feature returns.
struct WeightFit {
  Vector weights;
  int iterations = 0;
  // False if the solver ran out of iterations, or could not get within its tolerance.
  bool converged = true;
  double objective = 0;
};

// Told, on the calling thread, about how much of a fit is done: 0 to 1.
using FitProgress = std::function<void(double done)>;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_WEIGHT_FIT_H_
