#ifndef RANKBOUND_CORE_MODEL_KERNEL_TABLE_H_
#define RANKBOUND_CORE_MODEL_KERNEL_TABLE_H_

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature_matrix.h"
#include "core/model/kernel.h"

namespace rankbound {

// The kernel between many rows and a fixed set of landmarks, in vector instructions. Every row
// goes through the same arithmetic, so equal rows get equal values wherever they stand, which a
// BLAS does not promise. Thread-safe.
class KernelTable {
 public:
  using Visitor = absl::FunctionRef<void(size_t row, std::span<const double> values)>;

  static absl::StatusOr<KernelTable> Create(const Kernel& kernel, FeatureView landmarks,
                                            Work& work);

  // Hands each row's values, one a landmark, to `visit`. On the calling thread, in order.
  void Visit(FeatureView x, Visitor visit) const;
  // The same on all cores.
  absl::Status VisitInParallel(FeatureView x, Work& work, Visitor visit) const;

  size_t operations_per_row() const { return count_ * (width_ + 16) / 4; }

 private:
  Kernel kernel_;
  size_t count_ = 0;
  size_t width_ = 0;
  Work::Lease lease_;
  // Landmarks in panels of 16, each stored feature by feature, padded with zeros.
  std::vector<double> panels_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_KERNEL_TABLE_H_
