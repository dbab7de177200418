#ifndef RANKBOUND_CORE_BASE_INTERNAL_CROSSING_H_
#define RANKBOUND_CORE_BASE_INTERNAL_CROSSING_H_

#include "absl/functional/function_ref.h"

namespace rankbound {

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

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_INTERNAL_CROSSING_H_
