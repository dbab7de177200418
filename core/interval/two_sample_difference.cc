#include "core/interval/two_sample_difference.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound {

// The lower end is the least, over the divisions of delta, of a's lower end less b's upper end.
absl::StatusOr<Bound> DifferenceOfTwoSamples(SampleBound a, SampleBound b,
                                             const PairOfSamples& relation, Delta delta,
                                             Sides sides) {
  Bound difference{{sides == Sides::kUpper ? -1.0 : 1.0, sides == Sides::kLower ? 1.0 : -1.0},
                   FiniteSampleGuarantee(
                       relation.are_independent ? "two-sample-staircase/1" : "two-sample-union/1",
                       delta, sides, {})};
  if (relation.are_independent) difference.guarantee.Assume({assumption::kSamplesIndependent});
  // Both ends of a sample come from one call, if each can be given its share that way.
  const auto ends_of = [&](SampleBound sample, Delta each,
                           Sides wanted) -> absl::StatusOr<Interval> {
    const absl::StatusOr<Delta> twice = Delta::FromValue(std::min(2 * each.value(), 1 - 1e-9));
    RB_ASSIGN_OR_RETURN(const Bound bound, sample(wanted == Sides::kBoth ? *twice : each, wanted));
    difference.guarantee.AssumeAsIn(bound.guarantee);
    return bound.interval;
  };
  const Sides opposite = sides == Sides::kBoth    ? sides
                         : sides == Sides::kLower ? Sides::kUpper
                                                  : Sides::kLower;
  Interval& ends = difference.interval;
  for (const DeltaPair& pair : relation.Divisions(DeltaPerSide(delta, sides))) {
    RB_ASSIGN_OR_RETURN(const Interval of_a, ends_of(a, pair.first, sides));
    RB_ASSIGN_OR_RETURN(const Interval of_b, ends_of(b, pair.second, opposite));
    ends = {std::min(ends.lower, of_a.lower - of_b.upper),
            std::max(ends.upper, of_a.upper - of_b.lower)};
  }
  return difference;
}

}  // namespace rankbound
