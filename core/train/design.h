#ifndef RANKBOUND_CORE_TRAIN_DESIGN_H_
#define RANKBOUND_CORE_TRAIN_DESIGN_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/model/feature_matrix.h"
#include "core/table/sparse_rows.h"
#include "core/train/linear_algebra.h"
#include "core/train/preconditioner.h"

namespace rankbound {

// The rows that a linear solver works on, however they are kept. Thread-safe.
class Design {
 public:
  virtual ~Design() = default;

  virtual size_t rows() const = 0;
  virtual size_t width() const = 0;
  // Nothing unless the rows lie in memory as a matrix.
  virtual std::optional<FeatureView> matrix() const { return std::nullopt; }

  // As in linear_algebra.h.
  virtual absl::Status Multiply(const Vector& weights, std::span<float> scores,
                                Work& work) const = 0;
  virtual absl::StatusOr<Vector> MultiplyTransposed(std::span<const float> factors,
                                                    Work& work) const = 0;

  virtual absl::StatusOr<Preconditioner> Precondition(std::span<const float> curvatures,
                                                      double regularization, Work& work) const = 0;
  // Some of the rows. This design must outlive the result.
  virtual absl::StatusOr<std::unique_ptr<Design>> Select(std::span<const uint32_t> rows,
                                                         Work& work) const = 0;
};

// `x` must outlive it.
std::unique_ptr<Design> DenseDesign(FeatureView x);
std::unique_ptr<Design> DenseDesign(FeatureMatrix x);

// The same, but a sparse copy if `x` is wide and mostly zeros, as many categories make it.
absl::StatusOr<std::unique_ptr<Design>> CheapestDesign(FeatureView x, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_DESIGN_H_
