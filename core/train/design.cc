#include "core/train/design.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/train/sparse_design.h"

namespace rankbound {
namespace {

class MatrixDesign : public Design {
 public:
  explicit MatrixDesign(FeatureView x) : x_(x) {}
  explicit MatrixDesign(FeatureMatrix own) : own_(std::move(own)), x_(own_.view()) {}

  size_t rows() const override { return x_.rows; }
  size_t width() const override { return x_.width; }
  std::optional<FeatureView> matrix() const override { return x_; }

  absl::Status Multiply(const Vector& weights, std::span<float> scores, Work& work) const override {
    return rankbound::Multiply(x_, weights, scores, work);
  }
  absl::StatusOr<Vector> MultiplyTransposed(std::span<const float> factors,
                                            Work& work) const override {
    return rankbound::MultiplyTransposed(x_, factors, work);
  }
  absl::StatusOr<Preconditioner> Precondition(std::span<const float> curvatures,
                                              double regularization, Work& work) const override {
    return Preconditioner::Create(x_, curvatures, regularization, work);
  }
  absl::StatusOr<std::unique_ptr<Design>> Select(std::span<const uint32_t> rows,
                                                 Work& work) const override {
    RB_ASSIGN_OR_RETURN(FeatureMatrix some, FeatureMatrix::Select(x_, rows, work));
    return std::make_unique<MatrixDesign>(std::move(some));
  }

 private:
  FeatureMatrix own_;
  FeatureView x_;
};

}  // namespace

std::unique_ptr<Design> DenseDesign(FeatureView x) { return std::make_unique<MatrixDesign>(x); }

std::unique_ptr<Design> DenseDesign(FeatureMatrix x) {
  return std::make_unique<MatrixDesign>(std::move(x));
}

absl::StatusOr<std::unique_ptr<Design>> CheapestDesign(FeatureView x, Work& work) {
  // Up to this width the dense preconditioner saves more than the zeros cost.
  constexpr size_t kWidestAlwaysDense = 400;
  if (x.width <= kWidestAlwaysDense) return DenseDesign(x);
  const size_t cells = x.rows * x.width;
  const size_t entries = cells - std::count(x.data, x.data + cells, 0.0F);
  if (entries > cells / 10) return DenseDesign(x);
  return SparseCopyOf(x, entries, work);
}

}  // namespace rankbound
