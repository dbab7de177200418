#ifndef RANKBOUND_CORE_TRAIN_KERNEL_FEATURES_H_
#define RANKBOUND_CORE_TRAIN_KERNEL_FEATURES_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/model.h"
#include "core/train/linear_algebra.h"

namespace rankbound {

// Coordinates in a kernel's space, in which a linear learner learns a kernel ranker and the
// length of its weights is the ranker's norm. They span the landmarks (Nystrom's method), which is
// exact when every row is one. For the linear kernel they are the features themselves.
class KernelFeatures {
 public:
  // `landmarks` are rows of `x`.
  static absl::StatusOr<KernelFeatures> Create(const Kernel& kernel, FeatureMatrix x,
                                               std::span<const uint32_t> landmarks, Work& work);

  // One row for each row of `x`.
  FeatureView view() const { return coordinates_.view(); }

  KernelRanker RankerOf(const Vector& weights) const;
  // The inverse. Coefficients left off the end are zeros.
  Vector WeightsOf(std::span<const double> coefficients) const;

 private:
  Kernel kernel_;
  FeatureMatrix coordinates_;
  FeatureMatrix landmarks_;
  Work::Lease lease_;
  std::optional<Cholesky> gram_factor_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_KERNEL_FEATURES_H_
