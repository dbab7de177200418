#include "core/figure/registry.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/average_precision.h"
#include "core/figure/brier.h"
#include "core/figure/calibration_line.h"
#include "core/figure/concordance.h"
#include "core/figure/cutoff.h"
#include "core/figure/difference.h"
#include "core/figure/net_benefit.h"
#include "core/figure/observed_rates.h"
#include "core/figure/operating_point.h"
#include "core/metric/rank_statistic.h"

namespace rankbound {
namespace {

using enum FigureKind::Needs;
using enum FigureKind::Trait;
using Measured = absl::StatusOr<Figure>;

Measured MeasureAuc(Scorer& scorer, const FigureTerms&) { return AucFigure(scorer.estimate()); }

Measured PairedAuc(Scorer& a, Scorer& b, const FigureTerms&, Delta delta) {
  return AucDifferenceFigure(a.estimate(), b.estimate(), delta, a.work());
}

Measured MeasureGini(Scorer& scorer, const FigureTerms&) {
  return GiniOf(AucFigure(scorer.estimate()));
}

Measured PairedGini(Scorer& a, Scorer& b, const FigureTerms& terms, Delta delta) {
  RB_ASSIGN_OR_RETURN(const Figure of_aucs, PairedAuc(a, b, terms, delta));
  return Rescaled(of_aucs, "", "", 2, 0);
}

Measured MeasureAveragePrecision(Scorer& scorer, const FigureTerms& terms) {
  const bool is_by_row = scorer.design().has_sampling_weights() || !scorer.design().is_plain();
  const size_t of_rows = is_by_row ? 2 * sizeof(double) * scorer.design().labels.size() : 0;
  RB_RETURN_IF_ERROR(scorer.work().Reserve(
      scorer.estimate().tally().groups().size_bytes() + of_rows, "the average precision"));
  return AveragePrecisionFigure(scorer.estimate(), terms.prevalence);
}

Measured MeasureKs(Scorer& scorer, const FigureTerms&) {
  return scorer.FigureOfCurve([](const RocCurve& curve) {
    const RocPoint point = KsPoint(curve);
    return point.tpr - point.fpr;
  });
}

template <bool kIsStandardized>
Measured MeasurePartialAuc(Scorer& scorer, const FigureTerms& terms) {
  const auto area = [range = terms.fpr_range](const RocCurve& curve) {
    const double raw = PartialAuc(curve, range.lower, range.upper);
    return kIsStandardized ? StandardizedPartialAuc(raw, range.lower, range.upper) : raw;
  };
  RB_ASSIGN_OR_RETURN(Figure figure, scorer.FigureOfCurve(area));
  figure.name = fmt::format("{}partial AUC at false-positive rates {} to {}",
                            kIsStandardized ? "standardized " : "", terms.fpr_range.lower,
                            terms.fpr_range.upper);
  return figure;
}

// For bins only the band covers the scores before binning.
Measured MeasureTprAtFpr(Scorer& scorer, const FigureTerms& terms) {
  RB_ASSIGN_OR_RETURN(const Figure by_band, TprByTheBand(scorer, terms.fpr));
  if (scorer.design().binned) return by_band;
  RB_ASSIGN_OR_RETURN(const RocCurve* curve, scorer.Curve());
  RB_ASSIGN_OR_RETURN(const ClassRates* rates, scorer.Rates(std::nullopt));
  Figure figure = SensitivityAtFpr(*rates, *curve, terms.fpr);
  figure.name = by_band.name;
  return figure;
}

Measured MeasureRankStatistic(Scorer& scorer, const FigureTerms& terms) {
  const ScorerEstimate& estimate = scorer.estimate();
  const auto of_curve = [phi = terms.phi,
                         prevalence = estimate.prevalence()](const RocCurve& curve) {
    return RankStatisticOfCurve(curve, prevalence, phi);
  };
  RB_ASSIGN_OR_RETURN(Figure figure, scorer.FigureOfCurve(of_curve));
  figure.name = "rank statistic " + terms.phi.spec();
  if (estimate.sample() != nullptr && !estimate.design().has_sampling_weights())
    figure.value = RankStatistic(*estimate.sample(), terms.phi);
  return figure;
}

template <auto kMember>
Measured MeasureAtCutoff(Scorer& scorer, const FigureTerms& terms) {
  RB_ASSIGN_OR_RETURN(const ClassRates* rates, scorer.Rates(terms.prevalence));
  std::optional<Figure> figure = CutoffAt(*rates, terms.threshold).*kMember;
  if (figure) return *std::move(figure);
  return absl::FailedPreconditionError(
      "the threshold flags no row, or every row, which leaves that figure undefined");
}

constexpr unsigned kCoversAll = kCoversUnevenRows | kCoversBins;
constexpr unsigned kOfRowsOfBothClasses = kCoversUnevenRows | kUsesPrevalence;
constexpr unsigned kOfProbabilities = kOfRowsOfBothClasses | kReadsProbabilities;
constexpr unsigned kOfALine =
    kHasNoGuarantee | kUsesPrevalence | kNeitherEndIsBetter | kReadsProbabilities;
constexpr Interval kAnyValue = {-HUGE_VAL, HUGE_VAL};

constexpr FigureKind kKinds[] = {
    {"auc", "AUC", {0, 1}, kCoversAll, kNothing, MeasureAuc, PairedAuc},
    {"gini", "Gini", {-1, 1}, kCoversAll, kNothing, MeasureGini, PairedGini},
    {"concordance",
     "concordance",
     {0, 1},
     kCoversUnevenRows,
     kNothing,
     MeasureConcordance,
     PairedConcordance},
    {"average_precision",
     "average precision",
     {0, 1},
     kUsesPrevalence,
     kNothing,
     MeasureAveragePrecision},
    {"ks", "KS statistic", {0, 1}, kCoversBins, kNothing, MeasureKs},
    {"partial_auc", "partial AUC", {0, 1}, kCoversBins, kFprRange, MeasurePartialAuc<false>},
    {"standardized_partial_auc",
     "standardized partial AUC",
     {-HUGE_VAL, 1},
     kCoversBins,
     kFprRange,
     MeasurePartialAuc<true>},
    {"tpr_at_fpr",
     "sensitivity at a false-positive rate",
     {0, 1},
     kCoversAll,
     kFpr,
     MeasureTprAtFpr},
    {"rank_statistic", "rank statistic", kAnyValue, kCoversBins, kPhi, MeasureRankStatistic},
    {"sensitivity",
     "sensitivity",
     {0, 1},
     kCoversUnevenRows,
     kThreshold,
     MeasureAtCutoff<&Cutoff::sensitivity>},
    {"specificity",
     "specificity",
     {0, 1},
     kCoversUnevenRows,
     kThreshold,
     MeasureAtCutoff<&Cutoff::specificity>},
    {"precision",
     "precision",
     {0, 1},
     kOfRowsOfBothClasses,
     kThreshold,
     MeasureAtCutoff<&Cutoff::precision>},
    {"negative_predictive_value",
     "negative predictive value",
     {0, 1},
     kOfRowsOfBothClasses,
     kThreshold,
     MeasureAtCutoff<&Cutoff::negative_predictive_value>},
    {"share_flagged",
     "share flagged",
     {0, 1},
     kOfRowsOfBothClasses | kNeitherEndIsBetter,
     kThreshold,
     MeasureAtCutoff<&Cutoff::share_flagged>},
    {"lift",
     "lift",
     {0, HUGE_VAL},
     kOfRowsOfBothClasses,
     kThreshold,
     MeasureAtCutoff<&Cutoff::lift>},
    {"brier",
     "Brier score",
     {0, 1},
     kOfProbabilities | kLessIsBetter,
     kNothing,
     MeasureBrier,
     PairedBrier},
    {"positive_likelihood_ratio",
     "positive likelihood ratio",
     {0, HUGE_VAL},
     kCoversUnevenRows,
     kThreshold,
     MeasureAtCutoff<&Cutoff::positive_likelihood_ratio>},
    {"negative_likelihood_ratio",
     "negative likelihood ratio",
     {0, HUGE_VAL},
     kLessIsBetter | kCoversUnevenRows,
     kThreshold,
     MeasureAtCutoff<&Cutoff::negative_likelihood_ratio>},
    {"observed_over_expected",
     "ratio of observed to expected",
     {0, HUGE_VAL},
     kOfProbabilities | kNeitherEndIsBetter,
     kNothing,
     MeasureObservedOverExpected},
    {"calibration_slope", "calibration slope", kAnyValue, kOfALine, kNothing,
     MeasureCalibrationSlope},
    {"calibration_intercept", "calibration intercept", kAnyValue, kOfALine, kNothing,
     MeasureCalibrationIntercept},
    {"net_benefit",
     "net benefit",
     {-HUGE_VAL, 1},
     kOfProbabilities,
     kRisk,
     MeasureNetBenefit,
     PairedNetBenefit},
    {"net_benefit_over_all",
     "lead over treating all",
     {-1, HUGE_VAL},
     kOfProbabilities,
     kRisk,
     MeasureNetBenefitOverAll,
     PairedNetBenefit},
};

}  // namespace

Figure FigureKind::Labelled(Figure figure, const RowDesign& design) const {
  figure.id = id;
  if (figure.name.empty()) figure.name = name;
  figure.less_is_better = has(kLessIsBetter);
  if (has(kHasNoGuarantee))
    return Unless(Obstacle{fmt::format("The {} has no guarantee", name)}, std::move(figure));
  const char* uncovered = design.binned && !has(kCoversBins)            ? "bins"
                          : design.is_plain() || has(kCoversUnevenRows) ? nullptr
                          : design.has_censoring_weights
                              ? "censored outcomes"
                              : "subjects, or with weights that vary within a class";
  if (uncovered != nullptr) {
    figure = Unless(Obstacle{fmt::format("The {} has no guarantee with {}", name, uncovered)},
                    std::move(figure));
  }
  return Unless(
      has(kUsesPrevalence) ? design.WhyNoGuaranteeAcrossClasses() : design.WhyNoGuarantee(),
      std::move(figure));
}

absl::StatusOr<Figure> FigureKind::Measure(Scorer& scorer, const FigureTerms& terms) const {
  RB_ASSIGN_OR_RETURN(Figure figure, measure(scorer, terms));
  return Labelled(std::move(figure), scorer.design());
}

absl::StatusOr<Figure> FigureKind::Difference(Scorer& a, const FigureTerms& of_a, Scorer& b,
                                              const FigureTerms& of_b, Delta delta) const {
  if (paired == nullptr) {
    RB_ASSIGN_OR_RETURN(const Figure first, Measure(a, of_a));
    RB_ASSIGN_OR_RETURN(const Figure second, Measure(b, of_b));
    return DifferenceOfFigures(first, second, range, {.are_independent = false});
  }
  RB_ASSIGN_OR_RETURN(Figure figure, paired(a, b, of_a, delta));
  figure = Labelled(std::move(figure), a.design());
  figure.id = figure.name = "difference";
  return figure;
}

std::span<const FigureKind> FigureKinds() { return kKinds; }

const FigureKind* FindFigure(std::string_view id) {
  const auto* kind = std::ranges::find(kKinds, id, &FigureKind::id);
  return kind == std::end(kKinds) ? nullptr : kind;
}

}  // namespace rankbound
