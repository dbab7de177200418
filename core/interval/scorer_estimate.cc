#include "core/interval/scorer_estimate.h"

#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"
#include "core/interval/guaranteed.h"
#include "core/interval/unit_interval.h"

namespace rankbound {

ScorerEstimate::ScorerEstimate(std::span<const double> scores, const RowDesign& design, Tally tally,
                               std::optional<ScoreSample> sample, Work& work)
    : scores_(scores),
      design_(design),
      tally_(std::move(tally)),
      sample_(std::move(sample)),
      moments_(PairMomentsOf(tally_)),
      work_(&work) {}

absl::StatusOr<ScorerEstimate> ScorerEstimate::Of(std::span<const double> scores,
                                                  const RowDesign& design, Work& work,
                                                  std::optional<ScoreSample> sample) {
  if (design.is_plain() && !sample) {
    RB_ASSIGN_OR_RETURN(sample,
                        design.counts.empty()
                            ? ScoreSample::FromLabels(scores, design.labels, work)
                            : ScoreSample::FromCounts(scores, design.labels, design.counts, work));
  }
  RB_ASSIGN_OR_RETURN(Tally tally,
                      sample ? static_cast<const Tally&>(*sample)
                             : Tally::FromWeights(scores, design.labels, design.masses(), work));
  ScorerEstimate estimate(scores, design, std::move(tally), std::move(sample), work);
  // Also what the methods take for a moment: two more tallies for bins, or the placements.
  const size_t bytes = estimate.tally().groups().size_bytes() * (design.binned ? 5 : 1) +
                       (estimate.sample() == nullptr ? kPlacementBytesPerRow * scores.size() : 0);
  RB_ASSIGN_OR_RETURN(estimate.lease_, work.Borrow(bytes, "the sorted scores"));
  return estimate;
}

std::optional<double> ScorerEstimate::StandardError() const {
  if (sample() != nullptr) return DeLongStandardError(moments_);
  return StandardErrorOfGaps(PlacementGaps(scores_, design_), design_);
}

absl::StatusOr<Bound> ScorerEstimate::Guaranteed(Delta delta, Sides sides) const {
  RB_RETURN_IF_ERROR(work_->Check());
  if (!design_.is_plain()) return UnitInterval(scores_, auc(), design_, delta, sides, *work_);
  Bound bound = design_.binned ? BinnedInterval(*sample(), delta, sides)
                               : GuaranteedInterval(*sample(), moments_, delta, sides);
  if (design_.has_sampling_weights()) bound.guarantee.Assume({assumption::kWeightsByClass});
  return bound;
}

double ScorerEstimate::prevalence() const {
  const auto [of_negatives, of_positives] = design_.weighting.class_scale;
  const double positives = tally().positive_mass() * of_positives;
  return positives / (positives + tally().negative_mass() * of_negatives);
}

RocBand ScorerEstimate::Band(std::span<const RocPoint> curve, Delta delta, int steps) const {
  if (!design_.binned) return GuaranteedBand(*sample(), curve, delta, steps);
  // The unbinned curve lies between these two, and its band between theirs.
  const auto band_with_ties_broken = [&](bool positives_win) {
    return GuaranteedBand(*sample(), RocOf(sample()->WithTiesBroken(positives_win)), delta, steps);
  };
  RocBand lost = band_with_ties_broken(false);
  RocBand won = band_with_ties_broken(true);
  return {std::move(lost.lower), std::move(won.upper), std::move(lost.tighter_lower),
          std::move(won.tighter_upper)};
}

Guarantee DeLongGuarantee(const RowDesign& design, Delta delta, Sides sides) {
  const std::string_view method = design.subjects != nullptr ? "clustered-delong/1"
                                  : design.has_sampling_weights() || design.has_censoring_weights
                                      ? "weighted-delong/1"
                                      : "delong/1";
  Guarantee guarantee = DesignGuarantee(method, GuaranteeKind::kApproximate, design, delta, sides,
                                        {assumption::kScorerFixed, assumption::kManyRows});
  if (design.binned) guarantee.Assume({assumption::kAucOfBins});
  return guarantee;
}

}  // namespace rankbound
