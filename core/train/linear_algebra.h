#ifndef RANKBOUND_CORE_TRAIN_LINEAR_ALGEBRA_H_
#define RANKBOUND_CORE_TRAIN_LINEAR_ALGEBRA_H_

#include <Eigen/Core>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature_matrix.h"

namespace rankbound {

// The large products of training, by OpenBLAS. It is held to one thread, and the work is cut into
// fixed ranges of rows here, so that no result depends on the thread count.

using Vector = Eigen::VectorXd;

inline std::span<const double> AsSpan(const Vector& vector) {
  return {vector.data(), static_cast<size_t>(vector.size())};
}

// x w.
absl::Status Multiply(FeatureView x, const Vector& weights, std::span<float> scores, Work& work);

// The sum of the rows, each times its factor.
absl::StatusOr<Vector> MultiplyTransposed(FeatureView x, std::span<const float> factors,
                                          Work& work);

// The lower triangle of x' x, row by row.
std::vector<double> CrossProduct(FeatureView x);

// The lower triangular L with L L' = A + r I, where the ridge r is a small share of A's diagonal.
class Cholesky {
 public:
  // Reads the lower triangle of a positive semi-definite `matrix`, stored row by row. The ridge
  // starts at `ridge_share` of the mean diagonal and grows if rounding calls for it.
  static absl::StatusOr<Cholesky> Of(const std::vector<double>& matrix, size_t size,
                                     double ridge_share);

  Vector Solve(Vector vector) const;            // (L L')^-1 v
  Vector SolveTransposed(Vector vector) const;  // L'^-1 v
  Vector TimesTransposed(Vector vector) const;  // L' v
  // Replaces each row v of `x` by L^-1 v.
  absl::Status SolveRows(FeatureMatrix& x, Work& work) const;

 private:
  std::vector<double> factor_;
  int size_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_LINEAR_ALGEBRA_H_
