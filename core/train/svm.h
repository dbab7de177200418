#ifndef RANKBOUND_CORE_TRAIN_SVM_H_
#define RANKBOUND_CORE_TRAIN_SVM_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature_matrix.h"
#include "core/train/settings.h"
#include "core/train/weight_fit.h"

namespace rankbound {

struct SvmOptions {
  SvmLoss loss = SvmLoss::kSquaredHinge;
  double regularization = 1e-3;
  // Stops once the estimated distance to the optimum is this share of the objective.
  double tolerance = 1e-5;
  int max_iterations = 1000;
  FitProgress progress;
};

// The AUC-SVM (Rakotomamonjy, 2004): the w that minimises
//
//   regularization |w|^2 / 2 + the mean over all pairs of loss(w . (positive - negative))
//
// by preconditioned L-BFGS, from `start` unless that is empty. An iteration costs two products
// with the features and one sort. The hinge's corner is rounded over a width of 0.01.
absl::StatusOr<WeightFit> FitSvm(LabelledView rows, const SvmOptions& options, Vector start,
                                 Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_SVM_H_
