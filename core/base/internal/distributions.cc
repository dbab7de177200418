#include "core/base/internal/distributions.h"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace rankbound {

double ChiSquaredTail(double degrees, double x) { return boost::math::gamma_q(degrees / 2, x / 2); }

double StudentTail(double degrees, double x) {
  const double beyond = boost::math::ibeta(degrees / 2, 0.5, degrees / (degrees + x * x)) / 2;
  return x >= 0 ? beyond : 1 - beyond;
}

}  // namespace rankbound
