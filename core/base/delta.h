#ifndef RANKBOUND_CORE_BASE_DELTA_H_
#define RANKBOUND_CORE_BASE_DELTA_H_

#include <cassert>

#include "absl/status/statusor.h"

namespace rankbound {

// The chance that a guarantee fails. Always strictly between 0 and 1.
class Delta {
 public:
  static absl::StatusOr<Delta> FromConfidence(double confidence);
  static absl::StatusOr<Delta> FromValue(double delta);

  double value() const { return value_; }
  double confidence() const { return 1 - value_; }

  // One of `parts` equal shares, for statements that must all hold at once.
  Delta Split(double parts) const {
    assert(parts >= 1);
    return Delta(value_ / parts);
  }

  // The share `fraction`, in (0, 1], of this budget.
  Delta Share(double fraction) const {
    assert(fraction > 0 && fraction <= 1);
    return Delta(value_ * fraction);
  }

 private:
  explicit Delta(double value) : value_(value) {}

  double value_;
};

// Which ends of an interval are bounded. An end that is not lies at the edge of the range.
enum class Sides { kBoth, kLower, kUpper };

// The ends that bound a quantity which falls as this one rises.
inline Sides Opposite(Sides sides) {
  return sides == Sides::kBoth ? sides : sides == Sides::kLower ? Sides::kUpper : Sides::kLower;
}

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

// An interval for a mean in [0, 1], from a method that only bounds from below. Calls
// lower_end(mirrored, delta_per_side); when `mirrored`, it must bound one minus the mean.
template <typename LowerEnd>
Interval FromLowerEnds(Delta delta, Sides sides, LowerEnd lower_end) {
  const Delta each = DeltaPerSide(delta, sides);
  return {.lower = sides == Sides::kUpper ? 0 : lower_end(false, each),
          .upper = sides == Sides::kLower ? 1 : 1 - lower_end(true, each)};
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_DELTA_H_
