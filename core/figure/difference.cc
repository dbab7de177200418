#include "core/figure/difference.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"

namespace rankbound {
namespace {

// The lower end is the least, over the divisions of delta, of a's lower end less b's upper end.
absl::StatusOr<Bound> BoundOnDifference(const Figure::Guaranteed& a, const Figure::Guaranteed& b,
                                        double widest, const PairOfSamples& relation, Delta delta,
                                        Sides sides) {
  Bound difference{
      {sides == Sides::kUpper ? -widest : widest, sides == Sides::kLower ? widest : -widest},
      FiniteSampleGuarantee(
          relation.are_independent ? "two-sample-staircase/1" : "two-sample-union/1", delta, sides,
          {})};
  if (relation.are_independent) difference.guarantee.Assume({assumption::kSamplesIndependent});
  // Both ends of a sample come from one call, if each can be given its share that way.
  const auto ends_of = [&](const Figure::Guaranteed& sample, Delta each,
                           Sides wanted) -> absl::StatusOr<Interval> {
    const absl::StatusOr<Delta> twice = Delta::FromValue(std::min(2 * each.value(), 1 - 1e-9));
    RB_ASSIGN_OR_RETURN(const Bound bound, sample(wanted == Sides::kBoth ? *twice : each, wanted));
    difference.guarantee.AssumeAsIn(bound.guarantee);
    return bound.interval;
  };
  Interval& ends = difference.interval;
  for (const DeltaPair& pair : relation.Divisions(DeltaPerSide(delta, sides))) {
    RB_ASSIGN_OR_RETURN(const Interval of_a, ends_of(a, pair.first, sides));
    RB_ASSIGN_OR_RETURN(const Interval of_b, ends_of(b, pair.second, Opposite(sides)));
    ends = {std::min(ends.lower, of_a.lower - of_b.upper),
            std::max(ends.upper, of_a.upper - of_b.lower)};
  }
  return difference;
}

absl::StatusOr<double> VarianceOf(const Figure& figure, Delta delta, Guarantee& guarantee) {
  if (!figure.approximate) return 0;
  RB_ASSIGN_OR_RETURN(const auto own, figure.approximate(delta, Sides::kBoth));
  if (!own) return 0;
  guarantee.AssumeAsIn(own->bound.guarantee);
  return std::pow(own->standard_error.value_or(0), 2);
}

}  // namespace

Figure DifferenceOfFigures(const Figure& a, const Figure& b, Interval range,
                           const PairOfSamples& relation, bool are_separate_samples) {
  const double widest = range.width();
  Figure figure{.id = "difference",
                .name = "difference",
                .value = a.value - b.value,
                .obstacle = (a.guaranteed ? b : a).obstacle,
                .less_is_better = a.less_is_better};
  if (a.guaranteed && b.guaranteed)
    figure.guaranteed =
        std::bind_front(BoundOnDifference, a.guaranteed, b.guaranteed, widest, relation);
  if (!are_separate_samples) return figure;
  figure.approximate = [a, b, widest](
                           Delta delta,
                           Sides sides) -> absl::StatusOr<std::optional<Figure::Approximation>> {
    Guarantee promise{.method = a.id == "auc" ? "unpaired-delong/1" : "unpaired-normal/1"};
    promise.Assume({assumption::kSamplesIndependent});
    RB_ASSIGN_OR_RETURN(const double of_a, VarianceOf(a, delta, promise));
    RB_ASSIGN_OR_RETURN(const double of_b, VarianceOf(b, delta, promise));
    if (of_a == 0 || of_b == 0) return std::nullopt;
    return NormalApproximation(a.value - b.value, std::sqrt(of_a + of_b), {-widest, widest},
                               promise, delta, sides);
  };
  return figure;
}

}  // namespace rankbound
