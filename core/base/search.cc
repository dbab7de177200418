#include "core/base/search.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace rankbound {

double LastWithExcess(Probe out, Probe in, absl::FunctionRef<double(double)> excess,
                      double tolerance) {
  static constexpr double kLargest = 1e100;  // The solver interpolates, so it needs finite values.
  const auto finite = [](double value) { return std::clamp(value, -kLargest, kLargest); };
  if (in.excess >= 0) return in.at;
  double best = out.at;
  const auto probe = [&](double at) {
    const double value = excess(at);
    if (value >= 0 && std::abs(at - in.at) < std::abs(best - in.at)) best = at;
    return std::isnan(value) ? -kLargest : finite(value);
  };
  const auto [left, right] = out.at < in.at ? std::pair{out, in} : std::pair{in, out};
  std::uintmax_t most_steps = 60;
  boost::math::tools::toms748_solve(
      probe, left.at, right.at, finite(left.excess), finite(right.excess),
      [tolerance](double a, double b) { return std::abs(a - b) <= tolerance; }, most_steps);
  return best;
}

}  // namespace rankbound
