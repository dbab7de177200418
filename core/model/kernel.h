#ifndef RANKBOUND_CORE_MODEL_KERNEL_H_
#define RANKBOUND_CORE_MODEL_KERNEL_H_

#include <span>
#include <vector>

#include "core/model/feature_matrix.h"

namespace rankbound {

enum class KernelKind {
  kLinear,      // x . y
  kPolynomial,  // (gamma x . y + offset)^degree
  kRbf,         // exp(-gamma |x - y|^2)
};

inline constexpr int kLargestDegree = 5;

struct Kernel {
  double Value(std::span<const float> x, std::span<const float> y) const;
  // Between the two rows' images in the kernel's space.
  double Distance(std::span<const float> x, std::span<const float> y) const;
  // The polynomial kernel, given x . y.
  double Power(double product) const {
    double power = 1;
    for (int factor = 0; factor < degree; ++factor) power *= gamma * product + offset;
    return power;
  }

  KernelKind kind = KernelKind::kLinear;
  double gamma = 1;
  int degree = 2;
  double offset = 1;
};

// The sum of x[i] y[i], in an order that depends on the length alone.
template <typename X, typename Y>
double Dot(std::span<const X> x, std::span<const Y> y) {
  constexpr size_t kLanes = 4;
  double sums[kLanes] = {};
  size_t index = 0;
  for (; index + kLanes <= x.size(); index += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += static_cast<double>(x[index + lane]) * y[index + lane];
    }
  }
  for (; index < x.size(); ++index) sums[0] += static_cast<double>(x[index]) * y[index];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// The mean of some rows, and their mean squared distance from it.
struct Moments {
  std::vector<double> mean;
  double variance = 0;
};
Moments MomentsOf(FeatureView x);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_KERNEL_H_
