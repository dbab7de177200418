#include "core/figure/two_samples.h"

#include <cmath>

#include "core/base/status.h"
#include "core/bound/two_sample_bet.h"
#include "core/figure/auc.h"
#include "core/figure/difference.h"

namespace rankbound {
namespace {

// What decides a sample's part of delta.
double SizeForDelta(const RowDesign& design, const FigureKind& kind) {
  if (design.is_censored()) return static_cast<double>(design.labels.size());
  std::array<double, 2> classes = {};
  for (size_t row = 0; row < design.labels.size(); ++row)
    classes[design.labels[row]] += design.counts.empty() ? 1 : design.counts[row];
  // Such a figure's bound takes the labels as random, so they may not decide how delta is divided.
  if (kind.has(FigureKind::kUsesPrevalence)) return classes[0] + classes[1];
  return 1 / (1 / classes[1] + 1 / classes[0]);
}

PairOfSamples RelationOf(const RowDesign& a, const RowDesign& b, const FigureKind& kind,
                         bool may_overlap) {
  const size_t rows = a.labels.size() + b.labels.size();
  // With event times, each step costs two bets on all pairs of rows.
  if (may_overlap || a.subjects != nullptr || b.subjects != nullptr ||
      (a.is_censored() && rows > 200'000)) {
    return {.are_independent = false};
  }
  const bool are_quick = !a.is_censored() && a.is_plain() && b.is_plain();
  return {.are_independent = true,
          .first_size = SizeForDelta(a, kind),
          .second_size = SizeForDelta(b, kind),
          .steps = are_quick       ? 48
                   : rows < 50'000 ? 12
                                   : 4};
}

// Replaces the guarantee by one bet on both samples, where that is narrower.
void BetOnBothSamples(const ScorerEstimate& a, const ScorerEstimate& b, Figure& difference) {
  if (!difference.guaranteed || a.sample() == nullptr || b.sample() == nullptr ||
      !TwoSampleBetApplies(*a.sample(), *b.sample())) {
    return;
  }
  difference.guaranteed = [&a, &b](Delta delta, Sides sides) {
    Bound bound = TwoSampleBet(*a.sample(), *b.sample(), delta, sides);
    if (a.design().has_sampling_weights() || b.design().has_sampling_weights())
      bound.guarantee.Assume({assumption::kWeightsByClass});
    return bound;
  };
}

}  // namespace

absl::StatusOr<SampleDifference> DifferenceOfSamples(const SampleFigure& a, const SampleFigure& b,
                                                     const FigureKind& kind, bool may_overlap,
                                                     Work& work) {
  const PairOfSamples relation = RelationOf(a.design, b.design, kind, may_overlap);
  if (a.estimate == nullptr || b.estimate == nullptr) {
    return SampleDifference{DifferenceOfFigures(a.figure, b.figure, kind.range, relation,
                                                /*are_separate_samples=*/true)};
  }
  const bool is_gini = kind.id == "gini";
  const auto auc_of = [is_gini](const SampleFigure& sample) {
    return is_gini ? KindOf("auc").Labelled(AucFigure(*sample.estimate), sample.design)
                   : sample.figure;
  };
  SampleDifference aucs{
      DifferenceOfFigures(auc_of(a), auc_of(b), {0, 1}, relation, /*are_separate_samples=*/true)};
  if (relation.are_independent) {
    BetOnBothSamples(*a.estimate, *b.estimate, aucs.figure);
  } else if (!a.subject_names.empty() && !b.subject_names.empty() &&
             !a.design.has_censoring_weights) {
    RB_ASSIGN_OR_RETURN(aucs.overlap,
                        AllowForSubjects({*a.estimate, a.subject_names},
                                         {*b.estimate, b.subject_names}, work, aucs.figure));
  }
  if (is_gini) aucs.figure = Rescaled(aucs.figure, aucs.figure.id, aucs.figure.name, 2, 0);
  return aucs;
}

double WelchDegreesOfFreedom(std::array<double, 2> standard_errors, std::array<double, 2> units) {
  double variance = 0;
  double spread_of_variance = 0;
  for (const int side : {0, 1}) {
    variance += std::pow(standard_errors[side], 2);
    spread_of_variance += std::pow(standard_errors[side], 4) / (units[side] - 1);
  }
  return variance * variance / spread_of_variance;
}

}  // namespace rankbound
