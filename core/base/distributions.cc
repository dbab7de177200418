#include "core/base/distributions.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <limits>

namespace rankbound {

double NormalQuantile(double probability) {
  if (probability <= 0) return -std::numeric_limits<double>::infinity();
  if (probability >= 1) return std::numeric_limits<double>::infinity();
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability);
}

namespace {

namespace policies = boost::math::policies;
using BinomialPolicy = policies::policy<policies::promote_double<false>,
                                        policies::overflow_error<policies::ignore_error>,
                                        policies::evaluation_error<policies::ignore_error>>;

}  // namespace

double BinomialTail(int64_t trials, double chance, int64_t at_least) {
  if (at_least <= 0) return 1;
  if (at_least > trials) return 0;
  return boost::math::ibeta(static_cast<double>(at_least),
                            static_cast<double>(trials - at_least + 1), chance, BinomialPolicy());
}

double BinomialExcess(int64_t trials, double chance, int64_t level) {
  if (level >= trials) return 0;
  const double mean_gap = static_cast<double>(trials) * chance - static_cast<double>(level);
  if (level <= 0) return mean_gap;
  // De Moivre's identity, whose terms are of the size of the deviation and not of the mean.
  const double density =
      boost::math::ibeta_derivative(static_cast<double>(level + 1),
                                    static_cast<double>(trials - level), chance, BinomialPolicy());
  return chance * (1 - chance) * density + mean_gap * BinomialTail(trials, chance, level + 1);
}

double BetaCdf(double a, double b, double x) {
  return boost::math::ibeta(a, b, x, BinomialPolicy());
}

double ChiSquaredTail(double degrees, double x) { return boost::math::gamma_q(degrees / 2, x / 2); }

double StudentTail(double degrees, double x) {
  const double beyond = boost::math::ibeta(degrees / 2, 0.5, degrees / (degrees + x * x)) / 2;
  return x >= 0 ? beyond : 1 - beyond;
}

}  // namespace rankbound
