#ifndef RANKBOUND_CORE_INTERVAL_ENDS_H_
#define RANKBOUND_CORE_INTERVAL_ENDS_H_

#include "core/base/delta.h"
#include "core/base/interval.h"

namespace rankbound {

// An interval for a mean in [0, 1], from a method that only bounds from below. Calls
// lower_end(mirrored, delta_per_side); when `mirrored`, it must bound one minus the mean.
template <typename LowerEnd>
Interval FromLowerEnds(Delta delta, Sides sides, LowerEnd lower_end) {
  const Delta each = DeltaPerSide(delta, sides);
  return {.lower = sides == Sides::kUpper ? 0 : lower_end(false, each),
          .upper = sides == Sides::kLower ? 1 : 1 - lower_end(true, each)};
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_ENDS_H_
