#include "core/interval/binned.h"

#include "core/interval/guaranteed.h"

namespace rankbound {

Bound BinnedInterval(const ScoreSample& bins, Delta delta, Sides sides) {
  const Delta each = DeltaPerSide(delta, sides);
  Bound bound = GuaranteedInterval(bins.WithTiesBroken(false), each, Sides::kLower);
  if (sides == Sides::kUpper) bound.interval.lower = 0;
  if (sides != Sides::kLower) {
    bound.interval.upper =
        GuaranteedInterval(bins.WithTiesBroken(true), each, Sides::kUpper).interval.upper;
  }
  bound.guarantee.method.insert(0, "binned-");
  bound.guarantee.confidence = delta.confidence();
  bound.guarantee.sides = sides;
  bound.guarantee.Assume({assumption::kBinsFixed});
  return bound;
}

}  // namespace rankbound
