#ifndef RANKBOUND_CORE_BASE_DISTRIBUTIONS_H_
#define RANKBOUND_CORE_BASE_DISTRIBUTIONS_H_

#include <cmath>
#include <cstdint>
#include <numbers>

namespace rankbound {

inline double NormalCdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

inline double NormalDensity(double x) {
  return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

// The inverse of NormalCdf; infinite at 0 and 1.
double NormalQuantile(double probability);

// P(B >= at_least) for B ~ Binomial(trials, chance).
double BinomialTail(int64_t trials, double chance, int64_t at_least);

// E max(0, B - level) for B ~ Binomial(trials, chance).
double BinomialExcess(int64_t trials, double chance, int64_t level);

// P(X <= x) for X ~ Beta(a, b).
double BetaCdf(double a, double b, double x);

// P(X > x) for a chi-squared variable, and for Student's t.
double ChiSquaredTail(double degrees, double x);
double StudentTail(double degrees, double x);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_DISTRIBUTIONS_H_
