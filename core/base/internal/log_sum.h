#ifndef RANKBOUND_CORE_BASE_INTERNAL_LOG_SUM_H_
#define RANKBOUND_CORE_BASE_INTERNAL_LOG_SUM_H_

#include <algorithm>
#include <cmath>
#include <span>

namespace rankbound {

// ln(sum of exp(x)), without overflow. Needs at least one value.
inline double LogSumExp(std::span<const double> logs) {
  const double largest = *std::max_element(logs.begin(), logs.end());
  if (std::isinf(largest)) return largest;
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_INTERNAL_LOG_SUM_H_
