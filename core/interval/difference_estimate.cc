#include "core/interval/difference_estimate.h"

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/unit_interval.h"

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
  DifferenceEstimate difference(a, b, work);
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
  const RowDesign& design = a_->design();
  if (!bet_) {
    return PairedUnitInterval(a_->scores(), b_->scores(), value(), design, delta, sides, *work_);
  }
  Bound bound = bet_->Difference(delta, sides);
  if (design.has_sampling_weights()) bound.guarantee.Assume({assumption::kWeightsByClass});
  return bound;
}

}  // namespace rankbound
