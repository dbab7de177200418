#include "core/figure/concordance.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/bound/concordant_pairs.h"
#include "core/bound/pair_bet.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"
#include "core/sample/censoring.h"
#include "core/sample/row_checks.h"

namespace rankbound {
namespace {

ConcordantPairs PairsInTime(std::span<const double> a, std::span<const double> b,
                            const RowDesign& design, std::span<const double> times,
                            std::span<const uint8_t> events) {
  // Two events are a pair too, so the classes' weights do not cancel. No unit's mass is above 1.
  const auto& scale = design.weighting.class_scale;
  std::vector<double> masses(a.size());
  for (size_t row = 0; row < masses.size(); ++row) {
    masses[row] = (design.weights.empty() ? 1 : design.weights[row]) *
                  scale[design.labels[row] != 0] / std::max(scale[0], scale[1]);
  }
  ConcordantPairs::Rows rows{times, events, masses};
  if (design.subjects != nullptr) {
    rows.units = design.subjects->of_rows();
    rows.unit_count = design.subjects->all().size();
  }
  return {rows, a, b};
}

Guarantee ConcordancePromise(std::string_view method, GuaranteeKind kind, const RowDesign& design,
                             bool is_paired) {
  return DesignGuarantee((is_paired ? "paired-" : "") + std::string(method), kind, design,
                         *Delta::FromValue(0.5), Sides::kBoth,
                         {assumption::kFollowUpAsSampled,
                          is_paired ? assumption::kScorersFixed : assumption::kScorerFixed});
}

}  // namespace

absl::StatusOr<Figure> ConcordanceFigure(std::span<const double> a, std::span<const double> b,
                                         const RowDesign& design, Work& work) {
  if (design.times.empty()) {
    return InvalidArgument(
        "the concordance is about the order of events in time, so it needs `event_time_column`");
  }
  RB_RETURN_IF_ERROR(CheckScores(a));
  RB_RETURN_IF_ERROR(CheckScores(b));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(ConcordantPairs::kBytesPerRow * (a.size() + b.size()), "the concordance"));
  const auto pairs = std::make_shared<const ConcordantPairs>(
      PairsInTime(a, b, design, design.times, design.labels));
  RB_RETURN_IF_ERROR(work.Check());
  if (!(pairs->mass() > 0)) {
    return absl::FailedPreconditionError(
        "no row is known to have had its event before another, so there is no concordance; check "
        "the label column, `positive` and `event_time_column`");
  }

  const bool is_paired = !b.empty();
  Figure figure{.id = "concordance", .name = "concordance", .value = pairs->mean_outcome()};
  const bool is_fixed = design.holds_times_fixed;
  const auto promise = [&](std::string_view method, GuaranteeKind kind) {
    return ConcordancePromise(method, kind, design, is_paired);
  };
  figure.guaranteed =
      [pairs, lease, is_fixed, &work,
       promised = promise(is_fixed ? "fixed-times-concordance/1" : "population-concordance/1",
                          GuaranteeKind::kFiniteSample)](Delta delta,
                                                         Sides sides) -> absl::StatusOr<Bound> {
    RB_ASSIGN_OR_RETURN(const Work::Lease of_bets,
                        work.Borrow(PairBetBytesPerUnit() * pairs->unit_count(), "its bound"));
    const auto lower_end = [&](bool mirrored, Delta each) {
      return is_fixed ? FixedSizesLowerEnd(*pairs, mirrored, each, work)
                      : PopulationLowerEnd(*pairs, /*pair_cap=*/1, mirrored, each, work);
    };
    Bound bound{FromLowerEnds(delta, sides, lower_end), promised};
    bound.guarantee.confidence = delta.confidence();
    bound.guarantee.sides = sides;
    RB_RETURN_IF_ERROR(work.Check());
    return bound;
  };
  if (const double error = pairs->StandardError(); error > 1e-12) {
    const auto normal = [value = figure.value, error](Delta delta, Sides sides) {
      return NormalInterval(value, error, delta, sides);
    };
    figure.approximate = Approximating(
        promise("infinitesimal-jackknife/1", GuaranteeKind::kApproximate), normal, error);
  }
  if (is_paired) figure = Rescaled(figure, "difference", "difference", 2, -1);
  return Unless(design.WhyNoGuarantee(), std::move(figure));
}

std::optional<double> ConcordanceWithCensoring(std::span<const double> scores,
                                               const RowDesign& design, double horizon,
                                               Work& work) {
  constexpr int64_t kFewestLost = 30;
  constexpr double kLeastGap = 0.05;
  constexpr double kLeastErrors = 3.5;
  const auto lease = work.Borrow(ConcordantPairs::kBytesPerRow * scores.size(), "the censoring");
  if (!lease.ok()) return std::nullopt;
  std::vector<uint8_t> is_lost(scores.size());
  std::vector<double> times(scores.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    is_lost[row] = OutcomeAt(horizon, design.times[row], design.labels[row]) == AtHorizon::kUnknown;
    // A row whose event comes at some time cannot be lost at that time.
    times[row] = design.labels[row] ? std::nextafter(design.times[row], -1) : design.times[row];
  }
  if (std::ranges::count(is_lost, 1) < kFewestLost) return std::nullopt;
  const ConcordantPairs pairs = PairsInTime(scores, {}, design, times, is_lost);
  const double gap = std::abs(pairs.mean_outcome() - 0.5);
  if (!(gap >= std::max(kLeastGap, kLeastErrors * pairs.StandardError()))) return std::nullopt;
  return pairs.mean_outcome();
}

absl::StatusOr<Figure> MeasureConcordance(Scorer& scorer, const FigureTerms&) {
  return ConcordanceFigure(scorer.estimate().scores(), {}, scorer.design(), scorer.work());
}

absl::StatusOr<Figure> PairedConcordance(Scorer& a, Scorer& b, const FigureTerms&, Delta) {
  return ConcordanceFigure(a.estimate().scores(), b.estimate().scores(), a.design(), a.work());
}

}  // namespace rankbound
