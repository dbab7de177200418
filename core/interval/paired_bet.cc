#include "core/interval/paired_bet.h"

#include <cmath>
#include <optional>

#include "core/base/delta.h"
#include "core/base/status.h"
#include "core/bound/lead_bet.h"
#include "core/bound/two_stage_bound.h"
#include "core/interval/delong.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {
namespace {

// For the outcome (1 + outcome A - outcome B) / 2, whose mean is (1 + difference) / 2.
TableMoments MomentsOfLeads(const PairedBet::Scorer& a, const PairedBet::Scorer& b,
                            const RowDesign& design) {
  const double mean = (1 + a.auc - b.auc) / 2;
  PlacementMoments by_class[2] = {{.mean = mean}, {.mean = mean}};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    PlacementMoments& moments = by_class[design.labels[row] != 0];
    const double copies = design.counts.empty() ? 1 : design.counts[row];
    moments.count += copies;
    moments.Add(mean + (a.gaps[row] - b.gaps[row]) / 2, copies);
  }
  return {by_class[1], by_class[0]};
}

// From about here the two-stage bound is the narrower for scorers with a correlation of 0.9.
bool IsLargeForBetting(const TableMoments& table, Delta delta) {
  const double n = table.positives.count;
  const double m = table.negatives.count;
  const double strictness = std::log(delta.value()) / std::log(0.025);
  return EffectiveRows(n, m) >= 800 * strictness * strictness || n + m > LeadBet::kMostRows;
}

}  // namespace

struct PairedBet::Evidence {
  TableMoments moments;
  std::optional<LeadBet> bet;
};

absl::StatusOr<PairedBet> PairedBet::Place(std::span<const double> scores_a,
                                           std::span<const double> scores_b,
                                           const RowDesign& design, Delta delta_per_side,
                                           Work& work) {
  RB_ASSIGN_OR_RETURN(const ScorerEstimate a, ScorerEstimate::Of(scores_a, design, work));
  RB_ASSIGN_OR_RETURN(const ScorerEstimate b, ScorerEstimate::Of(scores_b, design, work));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(2 * kPlacementBytesPerRow * scores_a.size(), "comparing two scorers"));
  return Place({scores_a, a.auc(), PlacementGaps(scores_a, design)},
               {scores_b, b.auc(), PlacementGaps(scores_b, design)}, design, delta_per_side, work);
}

absl::StatusOr<PairedBet> PairedBet::Place(const Scorer& a, const Scorer& b,
                                           const RowDesign& design, Delta delta_per_side,
                                           Work& work) {
  Evidence evidence{.moments = MomentsOfLeads(a, b, design)};
  if (!IsLargeForBetting(evidence.moments, delta_per_side)) {
    RB_ASSIGN_OR_RETURN(evidence.bet, LeadBet::Place(a, b, design, delta_per_side, work));
  }
  return PairedBet(std::make_shared<const Evidence>(std::move(evidence)));
}

Bound PairedBet::Difference(Delta delta, Sides sides) const {
  // On the scale (1 + difference) / 2.
  const Interval unit = FromLowerEnds(delta, sides, [this](bool mirrored, Delta each) {
    if (evidence_->bet) return (1 + evidence_->bet->LowerEnd(mirrored, each)) / 2;
    const TableMoments table = mirrored ? evidence_->moments.Mirrored() : evidence_->moments;
    return TwoStageLowerEnd(
        table, *NormalStaircase::Usual(table.positives.count, table.negatives.count, each));
  });
  return {{2 * unit.lower - 1, 2 * unit.upper - 1},
          FiniteSampleGuarantee(evidence_->bet ? kPairedScaledMethod : kPairedTwoStageMethod, delta,
                                sides, {assumption::kRows, assumption::kScorersFixed})};
}

}  // namespace rankbound
