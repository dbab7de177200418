#include "core/train/kernel_features.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/model/kernel_table.h"

namespace rankbound {
namespace {

// Keeps the factor's inverse small enough for arithmetic in floats.
constexpr double kGramRidge = 1e-5;

// Subnormal floats are slow, and arise wherever a narrow kernel is cut down to floats.
double WithoutDust(double value) { return std::abs(value) < 1e-15 ? 0 : value; }

}  // namespace

absl::StatusOr<KernelFeatures> KernelFeatures::Create(const Kernel& kernel, FeatureMatrix x,
                                                      std::span<const uint32_t> landmarks,
                                                      Work& work) {
  KernelFeatures features;
  features.kernel_ = kernel;
  if (kernel.kind == KernelKind::kLinear) {
    features.coordinates_ = std::move(x);
    return features;
  }
  const size_t count = landmarks.size();
  RB_ASSIGN_OR_RETURN(features.landmarks_, FeatureMatrix::Select(x.view(), landmarks, work));
  // The matrix, its factor and a working copy, and one of them in floats.
  constexpr size_t kBytesPerCell = 3 * sizeof(double) + sizeof(float);
  RB_ASSIGN_OR_RETURN(features.lease_,
                      work.Borrow(kBytesPerCell * count * count, "the Gram matrix"));
  RB_ASSIGN_OR_RETURN(features.coordinates_, FeatureMatrix::Create(x.view().rows, count, work));
  RB_ASSIGN_OR_RETURN(const KernelTable table,
                      KernelTable::Create(kernel, features.landmarks_.view(), work));
  std::vector<double> gram(count * count);
  RB_RETURN_IF_ERROR(table.VisitInParallel(
      features.landmarks_.view(), work, [&](size_t row, std::span<const double> values) {
        std::transform(values.begin(), values.end(), &gram[row * count], WithoutDust);
      }));
  RB_ASSIGN_OR_RETURN(features.gram_factor_, Cholesky::Of(gram, count, kGramRidge));
  RB_RETURN_IF_ERROR(
      table.VisitInParallel(x.view(), work, [&](size_t row, std::span<const double> values) {
        float* cells = features.coordinates_.row(row);
        for (size_t index = 0; index < count; ++index) cells[index] = WithoutDust(values[index]);
      }));
  RB_RETURN_IF_ERROR(features.gram_factor_->SolveRows(features.coordinates_, work));
  return features;
}

KernelRanker KernelFeatures::RankerOf(const Vector& weights) const {
  const Vector coefficients = gram_factor_ ? gram_factor_->SolveTransposed(weights) : weights;
  const FeatureView landmarks = landmarks_.view();
  return {.kernel = kernel_,
          .landmarks = {landmarks.data, landmarks.data + landmarks.rows * landmarks.width},
          .coefficients = {coefficients.begin(), coefficients.end()}};
}

Vector KernelFeatures::WeightsOf(std::span<const double> coefficients) const {
  Vector padded = Vector::Zero(view().width);
  std::copy(coefficients.begin(), coefficients.end(), padded.begin());
  return gram_factor_ ? gram_factor_->TimesTransposed(std::move(padded)) : padded;
}

}  // namespace rankbound
