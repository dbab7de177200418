#include "core/interval/difference_estimate.h"

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/interval/influence.h"

namespace rankbound {

absl::StatusOr<DifferenceEstimate> DifferenceEstimate::Of(const ScorerEstimate& a,
                                                          const ScorerEstimate& b, Delta delta,
                                                          Work& work) {
  const RowDesign& design = a.design();
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(2 * kPlacementBytesPerRow * a.scores().size(), "comparing two scorers"));
  std::vector<double> gaps[2];
  ParallelFor(
      2, [&](size_t which) { gaps[which] = PlacementGaps((which == 0 ? a : b).scores(), design); });
  RB_RETURN_IF_ERROR(work.Check());
  DifferenceEstimate difference(a, b);
  if (a.sample() != nullptr) {
    RB_ASSIGN_OR_RETURN(difference.bet_, PairedBet::Place({a.scores(), a.auc(), gaps[0]},
                                                          {b.scores(), b.auc(), gaps[1]}, design,
                                                          delta.Split(2), work));
  }
  for (size_t row = 0; row < gaps[0].size(); ++row) gaps[0][row] -= gaps[1][row];
  difference.standard_error_ = StandardErrorOfGaps(gaps[0], design);
  return difference;
}

absl::StatusOr<std::optional<double>> DifferenceEstimate::StandardError(Work&) const {
  return standard_error_;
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
