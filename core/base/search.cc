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

double LastRuledOutSmoothly(double out, double in, absl::FunctionRef<double(double)> excess,
                            int halvings) {
  constexpr int kPlainHalvings = 10;
  const double tolerance = std::ldexp(std::abs(in - out), -halvings);
  // The nearest points that were seen on either side.
  Probe known_out{out, NAN};
  Probe known_in{in, NAN};
  const auto probe = [&](double at) {
    const double value = excess(at);
    (value >= 0 ? known_out : known_in) = {at, value};
    return value;
  };
  int halving = 0;
  const auto ruled_out = [&, rises = out < in](double at) {
    if (++halving == kPlainHalvings && std::isfinite(known_out.excess - known_in.excess))
      LastWithExcess(known_out, known_in, probe, tolerance);
    if (rises ? at <= known_out.at : at >= known_out.at) return true;
    if (rises ? at >= known_in.at : at <= known_in.at) return false;
    return probe(at) >= 0;
  };
  return LastRuledOut(out, in, ruled_out, halvings);
}

}  // namespace rankbound
