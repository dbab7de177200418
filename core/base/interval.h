#ifndef RANKBOUND_CORE_BASE_INTERVAL_H_
#define RANKBOUND_CORE_BASE_INTERVAL_H_

#include "core/base/delta.h"

namespace rankbound {

// Which ends of an interval are bounded. An end that is not lies at the edge of the range.
enum class Sides { kBoth, kLower, kUpper };

struct Interval {
  double lower = 0;
  double upper = 1;

  double width() const { return upper - lower; }
  bool Contains(double value) const { return lower <= value && value <= upper; }
};

// What each bounded end may spend.
inline Delta DeltaPerSide(Delta delta, Sides sides) {
  return sides == Sides::kBoth ? delta.Split(2) : delta;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_INTERVAL_H_
