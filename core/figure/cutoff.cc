#include "core/figure/cutoff.h"

#include <algorithm>
#include <cmath>

namespace rankbound {
namespace {

using Member = ShareSample::Member;

// One class's share above a threshold.
struct FlaggedRate {
  Interval Guaranteed(Delta delta, Sides sides) const {
    if (!chose_the_threshold) return sample.Guaranteed(delta, sides);
    Interval ends = sample.GuaranteedAlongAChain(delta, sides);
    const Delta each = DeltaPerSide(delta, sides);
    if (least && sides != Sides::kUpper) ends.lower = least->LowerEnd(each);
    if (most && sides != Sides::kLower) ends.upper = 1 - most->Mirrored().LowerEnd(each);
    return ends;
  }

  FlaggedRate Mirrored() const {
    const auto mirror = [](const std::optional<ShareSample>& end) {
      return end ? std::optional(end->Mirrored()) : std::nullopt;
    };
    return {sample.Mirrored(), chose_the_threshold, mirror(most), mirror(least)};
  }

  ShareSample sample;
  bool chose_the_threshold = false;
  // The threshold is then an order statistic, whose true share is binomial in one direction.
  std::optional<ShareSample> least;
  std::optional<ShareSample> most;
};

// A function of the sensitivity, the false-positive rate and the prevalence. It rises with the
// first, and is monotone in each of the others.
struct Measure {
  double (*of)(double sensitivity, double fpr, double prevalence);
  bool rises_with_fpr = false;
  std::optional<bool> rises_with_prevalence;  // Empty if that depends on the other two.
  double most = 1;
};

double ShareFlaggedOf(double sensitivity, double fpr, double prevalence) {
  return prevalence * sensitivity + (1 - prevalence) * fpr;
}

constexpr Measure kPrecisionMeasure{.of = PrecisionOf, .rises_with_prevalence = true};
constexpr Measure kShareFlaggedMeasure{ShareFlaggedOf, /*rises_with_fpr=*/true};
constexpr Measure kNegativePredictiveMeasure{
    .of = [](double s, double f, double pi) { return PrecisionOf(1 - f, 1 - s, 1 - pi); },
    .rises_with_prevalence = false};
constexpr Measure kLiftMeasure{
    .of = [](double s, double f, double pi) { return s / ShareFlaggedOf(s, f, pi); },
    .most = HUGE_VAL};

// Bounds a Measure by bounds on its three arguments.
struct MeasureOfRates {
  double value() const { return measure.of(sensitivity.sample.value(), fpr.sample.value(), pi); }

  // The measure's least value, or its largest if `is_upper`.
  double GuaranteedEnd(bool is_upper, Delta delta) const {
    constexpr double kShareOfPrevalence = 0.2;
    Interval pis{pi, pi};
    if (prevalence && measure.rises_with_prevalence) {
      const bool takes_upper = is_upper == *measure.rises_with_prevalence;
      const Interval ends = prevalence->Guaranteed(delta.Share(kShareOfPrevalence),
                                                   takes_upper ? Sides::kUpper : Sides::kLower);
      pis.lower = pis.upper = takes_upper ? ends.upper : ends.lower;
    } else if (prevalence) {
      pis = prevalence->Guaranteed(delta.Share(kShareOfPrevalence), Sides::kBoth);
    }
    const auto end_of = [](const FlaggedRate& rate, bool upper, Delta its) {
      return upper ? rate.Guaranteed(its, Sides::kUpper).upper
                   : rate.Guaranteed(its, Sides::kLower).lower;
    };
    double end = value();
    for (const DeltaPair& pair :
         classes.Divisions(prevalence ? delta.Share(1 - kShareOfPrevalence) : delta)) {
      const double s = end_of(sensitivity, is_upper, pair.first);
      const double f = end_of(fpr, is_upper == measure.rises_with_fpr, pair.second);
      for (const double its_pi : {pis.lower, pis.upper}) {
        const double corner = measure.of(s, f, its_pi);
        if (std::isnan(corner)) return is_upper ? measure.most : 0;
        end = is_upper ? std::max(end, corner) : std::min(end, corner);
      }
    }
    return end;
  }

  Interval Guaranteed(Delta delta, Sides sides) const {
    const Delta each = DeltaPerSide(delta, sides);
    return {sides == Sides::kUpper ? 0 : GuaranteedEnd(false, each),
            sides == Sides::kLower ? measure.most : GuaranteedEnd(true, each)};
  }

  // Moves each argument alone to the ends of its own interval, and adds up the squared effects.
  Interval Approximate(Delta delta, Sides sides) const {
    const Delta two_sided =
        *Delta::FromValue(std::min(0.999, 2 * DeltaPerSide(delta, sides).value()));
    double falls = 0;
    double rises = 0;
    const auto vary = [&](const ShareSample& sample, auto measure_at) {
      const Interval range = sample.Approximate(two_sided, Sides::kBoth);
      for (const double end : {range.lower, range.upper}) {
        const double change = measure_at(end) - value();
        if (!std::isnan(change)) (change < 0 ? falls : rises) += change * change;
      }
    };
    const double s = sensitivity.sample.value();
    const double f = fpr.sample.value();
    vary(sensitivity.sample, [&](double end) { return measure.of(end, f, pi); });
    vary(fpr.sample, [&](double end) { return measure.of(s, end, pi); });
    if (prevalence) vary(*prevalence, [&](double end) { return measure.of(s, f, end); });
    return {
        sides == Sides::kUpper ? 0 : std::max(0.0, value() - std::sqrt(falls)),
        sides == Sides::kLower ? measure.most : std::min(measure.most, value() + std::sqrt(rises))};
  }

  Measure measure;
  FlaggedRate sensitivity;
  FlaggedRate fpr;
  PairOfSamples classes;
  double pi;
  std::optional<ShareSample> prevalence;  // Unless it is stated.
};

Figure FigureOfRate(const FlaggedRate& rate, const RowDesign& design) {
  const std::string method =
      (rate.chose_the_threshold ? "chained-" : "") + std::string(rate.sample.method());
  return FigureOfDesign(rate.sample.value(), design,
                        {method, std::bind_front(&FlaggedRate::Guaranteed, rate)},
                        {"wilson/1", std::bind_front(&ShareSample::Approximate, rate.sample)});
}

Figure FigureOfMeasure(const ClassRates& rates, Measure measure, const FlaggedRate& sensitivity,
                       const FlaggedRate& fpr, const ShareSample& prevalence) {
  MeasureOfRates of_rates{measure, sensitivity, fpr, rates.classes(), rates.prevalence()};
  of_rates.classes.steps = 16;
  if (!rates.stated_prevalence) of_rates.prevalence = prevalence;
  const IntervalAt approximate = std::bind_front(&MeasureOfRates::Approximate, of_rates);
  // Each subject's rows of each class then settle the prevalence too.
  if (rates.design().holds_sizes_fixed()) of_rates.prevalence.reset();
  const IntervalAt guaranteed = std::bind_front(&MeasureOfRates::Guaranteed, of_rates);
  Figure figure = FigureOfDesign(of_rates.value(), rates.design(), {"from-rates/1", guaranteed},
                                 {"square-and-add/1", approximate});
  AssumePrevalence(rates.stated_prevalence, rates.design(), figure);
  return figure;
}

// The share of the positives on one side of the threshold, over that of the negatives.
Figure LikelihoodRatio(const ClassRates& rates, const FlaggedRate& positives,
                       const FlaggedRate& negatives, const PairOfSamples& classes) {
  constexpr Measure kRatio{.of = [](double s, double f, double) { return s / f; },
                           .most = HUGE_VAL};
  MeasureOfRates of_rates{kRatio, positives, negatives, classes, rates.prevalence()};
  of_rates.classes.steps = 16;
  const auto variance_of_log = [](const ShareSample& share) {
    return (1 - share.value()) / (share.value() * share.EffectiveCount());
  };
  const double value = of_rates.value();
  const double error =
      std::sqrt(variance_of_log(positives.sample) + variance_of_log(negatives.sample));
  return FigureOfDesign(value, rates.design(),
                        {"from-rates/1", std::bind_front(&MeasureOfRates::Guaranteed, of_rates)},
                        {"log-ratio/1", LogNormalInterval(value, error), value * error});
}

// If the labels took no part in the threshold, then at the sample's prevalence three measures are
// shares of rows themselves.
void BoundAsShares(const ClassRates& rates, bool is_fixed, Cutoff& cutoff) {
  const RowDesign& design = rates.design();
  const std::span<const double> scores = rates.scorer->scores();
  const auto figure_of = [&](const Assumption& held_fixed, auto member_of) {
    const auto member = [&](size_t row) {
      return member_of(scores[row] >= cutoff.threshold, design.labels[row] != 0);
    };
    Figure figure = FigureOfRate({ShareSample::OfRows(design, member)}, design);
    AssumePrevalence(std::nullopt, design, figure);
    figure.Amend([held_fixed](Guarantee& promise) {
      promise.Replace(assumption::kClassRowsFixed, held_fixed);
    });
    return figure;
  };
  const auto within = [](bool whole, bool part) {
    return !whole ? Member::kOutside : part ? Member::kPart : Member::kWhole;
  };
  if (cutoff.precision) cutoff.precision = figure_of(assumption::kFlaggedRowsFixed, within);
  if (!is_fixed) return;
  cutoff.share_flagged = figure_of(assumption::kAllRowsFixed,
                                   [&](bool flagged, bool) { return within(true, flagged); });
  if (cutoff.negative_predictive_value) {
    cutoff.negative_predictive_value =
        figure_of(assumption::kUnflaggedRowsFixed,
                  [&](bool flagged, bool positive) { return within(!flagged, !positive); });
  }
}

void AssumeFixedThreshold(Figure& figure) {
  figure.Amend([](Guarantee& promise) { promise.Assume({assumption::kThresholdFixed}); });
}

}  // namespace

Cutoff CutoffAt(const ClassRates& rates, double threshold, ThresholdOrigin origin) {
  const RowDesign& design = rates.design();
  const bool is_fixed = !origin.by_positives && !origin.by_negatives;
  // Through its subjects, one class's choice is also the other's.
  if (!is_fixed && (design.subjects != nullptr || design.bets_through_censoring()))
    origin = kChosenByBothClasses;
  FlaggedRate sensitivity{rates.positives.From(threshold), origin.by_positives};
  FlaggedRate fpr{rates.negatives.From(threshold), origin.by_negatives};
  if (origin.most_errors && origin.by_negatives) {
    fpr.most = ShareSample::OfTrials(*origin.most_errors, fpr.sample.unit_count());
  } else if (origin.most_errors) {
    sensitivity.least =
        ShareSample::OfTrials(*origin.most_errors, sensitivity.sample.unit_count()).Mirrored();
  }
  const ShareSample prevalence = ShareSample::OfPositives(design);
  const auto measured = [&](Measure measure) {
    return FigureOfMeasure(rates, measure, sensitivity, fpr, prevalence);
  };
  Cutoff cutoff{threshold, FigureOfRate(sensitivity, design), FigureOfRate(fpr.Mirrored(), design),
                measured(kShareFlaggedMeasure)};
  if (std::max(rates.positives.scores().front(), rates.negatives.scores().front()) >= threshold) {
    cutoff.precision = measured(kPrecisionMeasure);
    cutoff.lift = measured(kLiftMeasure);
  }
  if (std::min(rates.positives.scores().back(), rates.negatives.scores().back()) < threshold) {
    cutoff.negative_predictive_value = measured(kNegativePredictiveMeasure);
  }
  if (rates.negatives.scores().front() >= threshold) {
    // The flagged negatives are often as few as the flagged positives, however many the class has.
    const PairOfSamples alike{.are_independent = rates.classes().are_independent};
    cutoff.positive_likelihood_ratio = LikelihoodRatio(rates, sensitivity, fpr, alike);
  }
  if (rates.negatives.scores().back() < threshold) {
    cutoff.negative_likelihood_ratio =
        LikelihoodRatio(rates, sensitivity.Mirrored(), fpr.Mirrored(), rates.classes());
  }
  // Subjects that were sampled by class are no draws once their flagged rows are held fixed.
  const bool are_draws = !(design.holds_sizes_fixed() && design.has_sampling_weights());
  if (!rates.stated_prevalence && are_draws && (is_fixed || origin.by_fixed_rank))
    BoundAsShares(rates, is_fixed, cutoff);
  if (!is_fixed) return cutoff;
  for (Figure* figure : {&cutoff.sensitivity, &cutoff.specificity, &cutoff.share_flagged}) {
    AssumeFixedThreshold(*figure);
  }
  for (auto* figure : {&cutoff.precision, &cutoff.lift, &cutoff.negative_predictive_value,
                       &cutoff.positive_likelihood_ratio, &cutoff.negative_likelihood_ratio}) {
    if (*figure) AssumeFixedThreshold(**figure);
  }
  return cutoff;
}

std::array<std::array<int64_t, 2>, 2> CountsAt(const ScorerEstimate& scorer, double threshold) {
  const RowDesign& design = scorer.design();
  std::array<std::array<int64_t, 2>, 2> counts = {};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    if (design.has_censoring_weights && design.weights[row] == 0) continue;
    counts[scorer.scores()[row] >= threshold][design.labels[row] != 0] +=
        design.counts.empty() ? 1 : static_cast<int64_t>(design.counts[row]);
  }
  return counts;
}

Figure PrecisionAtAnyThreshold(const ClassRates& rates, const ShareSample& prevalence,
                               double threshold) {
  return FigureOfMeasure(rates, kPrecisionMeasure, {rates.positives.From(threshold), true},
                         {rates.negatives.From(threshold), true}, prevalence);
}

}  // namespace rankbound
