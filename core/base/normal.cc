#include "core/base/normal.h"

#include <boost/math/special_functions/erf.hpp>
#include <limits>

namespace rankbound {

double NormalQuantile(double probability) {
  if (probability <= 0) return -std::numeric_limits<double>::infinity();
  if (probability >= 1) return std::numeric_limits<double>::infinity();
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability);
}

}  // namespace rankbound
