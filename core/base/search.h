#ifndef RANKBOUND_CORE_BASE_SEARCH_H_
#define RANKBOUND_CORE_BASE_SEARCH_H_

#include "absl/functional/function_ref.h"

namespace rankbound {

// Finds where `ruled_out` turns, between a point where it is taken to be true and one where it is
// taken to be false. Returns a point on the true side, so that stopping early only widens a bound.
template <typename Predicate>
double LastRuledOut(double out, double in, Predicate ruled_out, int halvings = 52) {
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = (out + in) / 2;
    (ruled_out(middle) ? out : in) = middle;
  }
  return out;
}

// A point, and the value of a function there.
struct Probe {
  double at = 0;
  double excess = 0;
};

// What LastRuledOut does, in a few steps, for a smooth function that is costly. `excess` is at
// least 0 at `out`, and should be below 0 at `in`. Returns a point at which it was seen to be at
// least 0, within about `tolerance` of where it crosses.
double LastWithExcess(Probe out, Probe in, absl::FunctionRef<double(double)> excess,
                      double tolerance);

// LastRuledOut for the test excess(x) >= 0, with the same result and under half of the calls, if
// `excess` is smooth and crosses 0 only once within a thousandth of the span.
double LastRuledOutSmoothly(double out, double in, absl::FunctionRef<double(double)> excess,
                            int halvings);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_SEARCH_H_
