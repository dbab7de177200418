#include "core/model/kernel.h"

#include <algorithm>
#include <cmath>

namespace rankbound {
namespace {

double SquaredDistance(std::span<const float> x, std::span<const float> y) {
  constexpr size_t kLanes = 4;
  double sums[kLanes] = {};
  const auto square = [&](size_t index) {
    const double difference = static_cast<double>(x[index]) - y[index];
    return difference * difference;
  };
  size_t index = 0;
  for (; index + kLanes <= x.size(); index += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += square(index + lane);
  }
  for (; index < x.size(); ++index) sums[0] += square(index);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

double Kernel::Value(std::span<const float> x, std::span<const float> y) const {
  if (kind == KernelKind::kRbf) return std::exp(-gamma * SquaredDistance(x, y));
  return kind == KernelKind::kLinear ? Dot(x, y) : Power(Dot(x, y));
}

double Kernel::Distance(std::span<const float> x, std::span<const float> y) const {
  if (kind == KernelKind::kLinear) return std::sqrt(SquaredDistance(x, y));
  if (kind == KernelKind::kRbf) return std::sqrt(-2 * std::expm1(-gamma * SquaredDistance(x, y)));
  return std::sqrt(std::max(0.0, Value(x, x) + Value(y, y) - 2 * Value(x, y)));
}

Moments MomentsOf(FeatureView x) {
  // Offsets from the first row keep the variance accurate far from the origin.
  std::vector<double> sums(x.width);
  std::vector<double> squares(x.width);
  for (size_t row = 0; row < x.rows; ++row) {
    const float* cells = x.row(row).data();
    for (size_t index = 0; index < x.width; ++index) {
      const double offset = static_cast<double>(cells[index]) - x.data[index];
      sums[index] += offset;
      squares[index] += offset * offset;
    }
  }
  Moments moments;
  for (size_t index = 0; index < x.width; ++index) {
    const double offset = sums[index] / x.rows;
    moments.mean.push_back(x.data[index] + offset);
    moments.variance += std::max(0.0, squares[index] / x.rows - offset * offset);
  }
  return moments;
}

}  // namespace rankbound
