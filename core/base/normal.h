#ifndef RANKBOUND_CORE_BASE_NORMAL_H_
#define RANKBOUND_CORE_BASE_NORMAL_H_

#include <cmath>
#include <numbers>

namespace rankbound {

inline double NormalCdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

inline double NormalDensity(double x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

// The inverse of NormalCdf; infinite at 0 and 1.
double NormalQuantile(double probability);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_NORMAL_H_
