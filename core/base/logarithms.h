#ifndef RANKBOUND_CORE_BASE_LOGARITHMS_H_
#define RANKBOUND_CORE_BASE_LOGARITHMS_H_

#include <algorithm>
#include <cmath>
#include <span>

namespace rankbound {

// The relative entropy of Bernoulli(q) from Bernoulli(p), in nats.
double BinaryKl(double q, double p);

// The largest and the smallest p with BinaryKl(q, p) <= radius, each rounded away from q.
double KlUpperInverse(double q, double radius);
double KlLowerInverse(double q, double radius);

// ln(sum of exp(x)), without overflow. Needs at least one value.
inline double LogSumExp(std::span<const double> logs) {
  const double largest = *std::max_element(logs.begin(), logs.end());
  if (std::isinf(largest)) return largest;
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_LOGARITHMS_H_
