#include "core/train/linear_algebra.h"

#include <cblas.h>

#include <algorithm>

#include "core/base/status.h"
#include "core/train/blas_threads.h"

// LAPACK, which OpenBLAS includes without a header.
extern "C" {
void dpotrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* info,
             size_t triangle_length);
void dtrtri_(const char* triangle, const char* diagonal, const int* size, double* matrix,
             const int* stride, int* info, size_t triangle_length, size_t diagonal_length);
}

namespace rankbound {
namespace {

size_t RowsPerProduct(size_t width) { return std::max<size_t>(64, RowsPerTask(4 * width)); }

}  // namespace

absl::Status Multiply(FeatureView x, const Vector& weights, std::span<float> scores, Work& work) {
  const BlasOnOneThread blas;
  const Eigen::VectorXf rounded = weights.cast<float>();
  return InterruptibleRanges(x.rows, RowsPerProduct(x.width), work, [&](size_t begin, size_t end) {
    cblas_sgemv(CblasRowMajor, CblasNoTrans, end - begin, x.width, 1, x.row(begin).data(), x.width,
                rounded.data(), 1, 0, &scores[begin], 1);
  });
}

absl::StatusOr<Vector> MultiplyTransposed(FeatureView x, std::span<const float> factors,
                                          Work& work) {
  const BlasOnOneThread blas;
  const size_t grain = RowsPerProduct(x.width);
  Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(x.width, (x.rows + grain - 1) / grain);
  RB_RETURN_IF_ERROR(InterruptibleRanges(x.rows, grain, work, [&](size_t begin, size_t end) {
    cblas_sgemv(CblasRowMajor, CblasTrans, end - begin, x.width, 1, x.row(begin).data(), x.width,
                &factors[begin], 1, 0, sums.col(begin / grain).data(), 1);
  }));
  Vector total = Vector::Zero(x.width);
  for (Eigen::Index range = 0; range < sums.cols(); ++range)
    total += sums.col(range).cast<double>();
  return total;
}

std::vector<double> CrossProduct(FeatureView x) {
  const BlasOnOneThread blas;
  std::vector<float> product(x.width * x.width);
  cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, x.width, x.rows, 1, x.data, x.width, 0,
              product.data(), x.width);
  return {product.begin(), product.end()};
}

absl::StatusOr<Cholesky> Cholesky::Of(const std::vector<double>& matrix, size_t size,
                                      double ridge_share) {
  const BlasOnOneThread blas;
  double diagonal = 0;
  for (size_t index = 0; index < size; ++index) diagonal += matrix[index * (size + 1)] / size;
  // The factor's entries must fit a float.
  if (diagonal < 1e60) {
    Cholesky cholesky;
    cholesky.size_ = size;
    for (; ridge_share < 10; ridge_share *= 10) {
      cholesky.factor_ = matrix;
      for (size_t index = 0; index < size; ++index) {
        cholesky.factor_[index * (size + 1)] += ridge_share * std::max(diagonal, 1e-30);
      }
      int info = 0;
      // LAPACK stores by column, so its upper triangle is our lower one.
      dpotrf_("U", &cholesky.size_, cholesky.factor_.data(), &cholesky.size_, &info, 1);
      if (info == 0) return cholesky;
    }
  }
  return InvalidArgument(
      "the features or the kernel's values are too large to train on; leave out `scaling=none`, or "
      "lower `gamma` or `degree`");
}

Vector Cholesky::Solve(Vector vector) const {
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, size_, factor_.data(), size_,
              vector.data(), 1);
  return SolveTransposed(std::move(vector));
}

Vector Cholesky::SolveTransposed(Vector vector) const {
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, size_, factor_.data(), size_,
              vector.data(), 1);
  return vector;
}

Vector Cholesky::TimesTransposed(Vector vector) const {
  cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, size_, factor_.data(), size_,
              vector.data(), 1);
  return vector;
}

absl::Status Cholesky::SolveRows(FeatureMatrix& x, Work& work) const {
  const BlasOnOneThread blas;
  // A product with the inverse runs twice as fast as a triangular solve.
  std::vector<double> inverse = factor_;
  int info = 0;
  dtrtri_("U", "N", &size_, inverse.data(), &size_, &info, 1, 1);
  std::vector<float> rounded(inverse.size());
  // Subnormal floats would slow the product a hundredfold.
  std::transform(inverse.begin(), inverse.end(), rounded.begin(),
                 [](double value) { return std::abs(value) < 1e-18 ? 0 : value; });
  return InterruptibleRanges(x.view().rows, 512, work, [&](size_t begin, size_t end) {
    cblas_strmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, end - begin, size_,
                1, rounded.data(), size_, x.row(begin), size_);
  });
}

}  // namespace rankbound
