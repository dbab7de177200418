#include "core/interval/difference_estimate.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/interval/influence.h"

namespace rankbound {

absl::StatusOr<DifferenceEstimate> DifferenceEstimate::Of(const ScorerEstimate& a,
                                                          const ScorerEstimate& b, Delta delta,
                                                          Work& work) {
  constexpr int64_t kMostRowsFromCounts = 20'000'000;
  DifferenceEstimate difference(a, b);
  const ScoreSample* sample = a.sample();
  if (sample != nullptr && sample->positive_count() + sample->negative_count() <=
                               std::max(kMostRowsFromCounts, std::ssize(a.scores()))) {
    RB_ASSIGN_OR_RETURN(difference.bet_,
                        PairedBet::Place(a.scores(), b.scores(), a.design(), delta.Split(2), work));
  }
  return difference;
}

absl::StatusOr<std::optional<double>> DifferenceEstimate::StandardError(Work& work) const {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(24 * std::ssize(a_->scores()), "DeLong's paired test"));
  std::vector<double> gaps = PlacementGaps(a_->scores(), a_->design());
  RB_RETURN_IF_ERROR(work.Check());
  const std::vector<double> others = PlacementGaps(b_->scores(), b_->design());
  for (size_t row = 0; row < gaps.size(); ++row) gaps[row] -= others[row];
  return StandardErrorOfGaps(gaps, a_->design());
}

absl::StatusOr<Bound> DifferenceEstimate::Guaranteed(Delta delta, Sides sides) const {
  if (bet_) return bet_->Difference(delta, sides);
  const Delta each = DeltaPerSide(delta, sides);
  // Two-sided at `each`: an end of the difference rests on one end of each scorer.
  RB_ASSIGN_OR_RETURN(Bound bound, a_->Guaranteed(each, Sides::kBoth));
  RB_ASSIGN_OR_RETURN(const Bound other, b_->Guaranteed(each, Sides::kBoth));
  bound.interval = {
      .lower = sides == Sides::kUpper ? -1 : bound.interval.lower - other.interval.upper,
      .upper = sides == Sides::kLower ? 1 : bound.interval.upper - other.interval.lower};
  bound.guarantee.method.insert(0, "separate-");
  bound.guarantee.confidence = delta.confidence();
  bound.guarantee.sides = sides;
  return bound;
}

}  // namespace rankbound
