#include "core/base/logarithms.h"

#include <cmath>

#include "core/base/search.h"

namespace rankbound {

// kl(q || p) = q ln(q / p) + (1 - q) ln((1 - q) / (1 - p)).
double BinaryKl(double q, double p) {
  const auto term = [](double a, double b) { return a > 0 ? a * std::log(a / b) : 0.0; };
  return term(q, p) + term(1 - q, 1 - p);
}

double KlUpperInverse(double q, double radius) {
  return LastRuledOut(1, q, [&](double p) { return BinaryKl(q, p) > radius; });
}

double KlLowerInverse(double q, double radius) {
  return LastRuledOut(0, q, [&](double p) { return BinaryKl(q, p) > radius; });
}

}  // namespace rankbound
