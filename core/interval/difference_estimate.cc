#include "core/interval/difference_estimate.h"

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/unit_interval.h"

namespace rankbound {
namespace {

// The PlacementGaps of two scorers.
struct Gaps {
  Work::Lease lease;
  std::vector<double> of[2];
};

absl::StatusOr<Gaps> GapsOf(const ScorerEstimate& a, const ScorerEstimate& b, Work& work) {
  Gaps gaps;
  RB_ASSIGN_OR_RETURN(gaps.lease, work.Borrow(2 * kPlacementBytesPerRow * a.scores().size(),
                                              "comparing two scorers"));
  ParallelFor(2, [&](size_t which) {
    gaps.of[which] = PlacementGaps((which == 0 ? a : b).scores(), a.design());
  });
  RB_RETURN_IF_ERROR(work.Check());
  return gaps;
}

std::optional<double> StandardErrorOf(Gaps gaps, const RowDesign& design) {
  for (size_t row = 0; row < gaps.of[0].size(); ++row) gaps.of[0][row] -= gaps.of[1][row];
  return StandardErrorOfGaps(gaps.of[0], design);
}

}  // namespace

absl::StatusOr<DifferenceEstimate> DifferenceEstimate::Of(const ScorerEstimate& a,
                                                          const ScorerEstimate& b, Delta delta,
                                                          Work& work) {
  DifferenceEstimate difference(a, b, work);
  if (a.sample() == nullptr) return difference;
  RB_ASSIGN_OR_RETURN(Gaps gaps, GapsOf(a, b, work));
  RB_ASSIGN_OR_RETURN(difference.bet_, PairedBet::Place({a.scores(), a.auc(), gaps.of[0]},
                                                        {b.scores(), b.auc(), gaps.of[1]},
                                                        a.design(), delta.Split(2), work));
  difference.standard_error_ = StandardErrorOf(std::move(gaps), a.design());
  return difference;
}

absl::StatusOr<std::optional<double>> DifferenceEstimate::StandardError(Work& work) const {
  if (bet_) return standard_error_;
  RB_ASSIGN_OR_RETURN(Gaps gaps, GapsOf(*a_, *b_, work));
  return StandardErrorOf(std::move(gaps), a_->design());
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
