#include "core/figure/observed_rates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/distributions.h"
#include "core/base/status.h"
#include "core/figure/cutoff.h"
#include "core/figure/row_mean.h"
#include "core/figure/score_bins.h"
#include "core/interval/share_sample.h"

namespace rankbound {
namespace {

using RowTerms = ShareSample::RowTerms;

// Some rows of a sample, or all if `rows` is empty. No score among them could lie outside `range`.
struct PredictedRows {
  ShareSample Sample(absl::FunctionRef<RowTerms(size_t)> terms, bool are_fixed = false) const {
    return ShareSample::OfTerms(design, rows, terms, are_fixed);
  }
  ShareSample Rate(bool are_fixed = false) const {
    return Sample([&](size_t row) { return RowTerms{1.0 * design.labels[row], 1}; }, are_fixed);
  }
  double MeanPrediction() const {
    return Sample([&](size_t row) { return RowTerms{scores[row], 1}; }).value();
  }
  // Its odds, over `most`, are observed over expected.
  ShareSample ObservedAmongBoth() const {
    return Sample([&](size_t row) {
      return RowTerms{1.0 * design.labels[row], design.labels[row] + scores[row] / range.upper};
    });
  }

  std::span<const double> scores;
  RowDesign design;
  std::span<const uint32_t> rows;
  Interval range;
};

// Weights can follow the label, and a subject's later score can reveal an earlier one. So only
// plain rows may hold their predictions fixed.
bool HoldsPredictionsFixed(const RowDesign& design, std::optional<double> stated_prevalence) {
  return !stated_prevalence && design.is_plain() && !design.has_sampling_weights();
}

Figure FigureOfShare(const ShareSample& share, const RowDesign& design) {
  return FigureOfDesign(share.value(), design,
                        {share.method(), std::bind_front(&ShareSample::Guaranteed, share)},
                        {"wilson/1", std::bind_front(&ShareSample::Approximate, share)});
}

// Each subject's number of these rows is held fixed, and the rate and the mean score are bounded
// apart.
IntervalAt RatioOfFixedSizes(const PredictedRows& rows) {
  const Interval range = rows.range;
  const auto place_in_range = [&](size_t row) {
    return RowTerms{range.width() > 0 ? (rows.scores[row] - range.lower) / range.width() : 0, 1};
  };
  return [range, rate = rows.Rate(true), place = rows.Sample(place_in_range, true)](Delta delta,
                                                                                    Sides sides) {
    const Delta each = delta.Split(range.width() > 0 ? 2 : 1);
    const Interval rates = rate.Guaranteed(each, sides);
    const Interval places = place.Guaranteed(each, Opposite(sides));
    const auto mean_at = [range](double its) { return std::lerp(range.lower, range.upper, its); };
    return Interval{rates.lower / mean_at(places.upper),
                    sides == Sides::kLower ? HUGE_VAL : rates.upper / mean_at(places.lower)};
  };
}

Figure RatioOfRows(const PredictedRows& rows) {
  const ShareSample share = rows.ObservedAmongBoth();
  const auto ratio_of = [most = rows.range.upper](double g) { return g / (1 - g) / most; };
  const auto guaranteed = [share, ratio_of](Delta delta, Sides sides) {
    const Interval ends = share.Guaranteed(delta, sides);
    return Interval{ratio_of(ends.lower), ratio_of(ends.upper)};
  };
  const double value = ratio_of(share.value());
  const double error = share.StandardError() / (share.value() * (1 - share.value()));
  const NamedMethod method =
      rows.design.holds_sizes_fixed()
          ? NamedMethod{"ratio-of-share-bets/1", RatioOfFixedSizes(rows)}
          : NamedMethod{rows.design.has_censoring_weights ? share.method() : "gaffke-odds/1",
                        guaranteed};
  return FigureOfDesign(value, rows.design, method,
                        {"log-ratio/1", LogNormalInterval(value, error), value * error});
}

void HoldRowsFixed(Figure& figure) {
  figure.Amend([](Guarantee& promise) {
    promise.Replace(assumption::kClassRowsFixed, assumption::kAllRowsFixed);
  });
}

// With its subjects' rows of each class held fixed, such a sample has no observed rate to bound.
Figure UnlessSubjectsWereSampledByClass(const RowDesign& design, Figure figure) {
  if (!figure.guaranteed || !design.holds_sizes_fixed() || !design.has_sampling_weights())
    return figure;
  return Unless(ObstacleBecause("the subjects were sampled by class, and their sizes have no cap",
                                "state `prevalence`, or `max_subject_rows`"),
                std::move(figure));
}

// The prevalence over a mean prediction.
Figure PrevalenceOver(double prevalence, const Figure& mean) {
  const auto turned = [prevalence](Bound bound, Sides sides) {
    bound.interval = {sides == Sides::kUpper ? 0 : prevalence / bound.interval.upper,
                      prevalence / bound.interval.lower};
    bound.guarantee.sides = sides;
    return bound;
  };
  Figure ratio{.value = prevalence / mean.value, .obstacle = mean.obstacle};
  if (mean.guaranteed) {
    ratio.guaranteed = [=](Delta delta, Sides sides) -> absl::StatusOr<Bound> {
      RB_ASSIGN_OR_RETURN(const Bound bound, mean.guaranteed(delta, Opposite(sides)));
      return turned(bound, sides);
    };
  }
  if (!mean.approximate) return ratio;
  ratio.approximate = [=, slope = ratio.value / mean.value](Delta delta, Sides sides) {
    auto result = mean.approximate(delta, Opposite(sides));
    if (!result.ok()) return result;
    if (std::optional<Figure::Approximation>& found = *result)
      found = {turned(found->bound, sides), slope * found->standard_error.value_or(0)};
    return result;
  };
  return ratio;
}

// At a stated prevalence, a bin's figures follow from what it has of each class.
void BoundByClass(const PredictedRows& bin, const RowDesign& design, double prevalence,
                  ObservedBin& observed) {
  std::vector<bool> is_in_bin(design.labels.size());
  for (const uint32_t row : bin.rows) is_in_bin[row] = true;
  const auto of_class = [&](bool positive, bool times_score) {
    return ShareSample::OfValues(design, [&](size_t row) -> double {
      if ((design.labels[row] != 0) != positive) return NAN;
      return !is_in_bin[row] ? 0 : times_score ? bin.scores[row] / bin.range.upper : 1;
    });
  };
  const auto end_of = [](const ShareSample& share, bool is_upper, Delta delta) {
    return is_upper ? 1 - share.Mirrored().LowerEnd(delta) : share.LowerEnd(delta);
  };
  const auto guaranteed = [&design](double most, auto end) {
    const auto interval = [most, end](Delta delta, Sides sides) {
      const Delta each = DeltaPerSide(delta, sides);
      return Interval{sides == Sides::kUpper ? 0 : end(false, each),
                      sides == Sides::kLower ? most : end(true, each)};
    };
    return FigureOfDesign(0, design, {"bin-from-classes/1", interval}, {}).guaranteed;
  };
  const ShareSample positives = of_class(true, false);
  observed.rate.guaranteed =
      guaranteed(1, [=, negatives = of_class(false, false)](bool is_upper, Delta delta) {
        return PrecisionOf(end_of(positives, is_upper, delta.Split(2)),
                           end_of(negatives, !is_upper, delta.Split(2)), prevalence);
      });
  if (!observed.ratio) return;
  const std::array predicted = {of_class(false, true), of_class(true, true)};
  observed.ratio->guaranteed =
      guaranteed(HUGE_VAL, [=, most = bin.range.upper](bool is_upper, Delta delta) {
        const Delta third = delta.Split(3);
        return prevalence * end_of(positives, is_upper, third) / most /
               std::lerp(end_of(predicted[0], !is_upper, third),
                         end_of(predicted[1], !is_upper, third), prevalence);
      });
}

ObservedBin Observe(PredictedRows bin, const RowDesign& design, std::optional<double> stated) {
  ObservedBin observed{.scores = {1, 0}, .mean_prediction = bin.MeanPrediction()};
  for (const uint32_t row : bin.rows) {
    const auto count = static_cast<int64_t>(design.counts.empty() ? MassOfRow(design, row) > 0
                                                                  : design.counts[row]);
    observed.rows += count;
    observed.positives += count * design.labels[row];
    observed.scores = {std::min(observed.scores.lower, bin.scores[row]),
                       std::max(observed.scores.upper, bin.scores[row])};
  }
  const bool holds_predictions = HoldsPredictionsFixed(design, stated);
  // The line is then about the rows that have this score.
  if (!stated && observed.scores.width() == 0) bin.range = observed.scores;
  const ShareSample rate = holds_predictions
                               ? ShareSample::OfUnequalTrials(observed.positives, observed.rows)
                               : bin.Rate(design.holds_sizes_fixed());
  const double trials = rate.EffectiveCount();
  if (observed.mean_prediction > 0 || observed.positives > 0) {
    observed.jeffreys_p_value = BetaCdf(
        trials * rate.value() + 0.5, trials * (1 - rate.value()) + 0.5, observed.mean_prediction);
  }
  observed.rate = FigureOfShare(rate, design);
  if (holds_predictions)
    observed.rate.Amend(
        [](Guarantee& promise) { promise.Assume({assumption::kPredictionsFixed}); });
  if (observed.mean_prediction > 0) {
    observed.ratio = holds_predictions
                         ? Rescaled(observed.rate, "", "", 1 / observed.mean_prediction, 0)
                         : RatioOfRows(bin);
  }
  if (stated) BoundByClass(bin, design, *stated, observed);
  const auto finish = [&](Figure& figure) {
    AssumePrevalence(stated, design, figure);
    if (!stated) HoldRowsFixed(figure);
    if (!stated) figure = UnlessSubjectsWereSampledByClass(design, std::move(figure));
    figure = KindOf("observed_over_expected").Labelled(std::move(figure), design);
  };
  finish(observed.rate);
  observed.rate.id = "observed_rate";
  observed.rate.name = "observed rate";
  if (observed.ratio) finish(*observed.ratio);
  return observed;
}

}  // namespace

absl::StatusOr<Figure> MeasureObservedOverExpected(Scorer& scorer, const FigureTerms& terms) {
  const RowDesign& design = scorer.design();
  const PredictedRows all{scorer.estimate().scores(), design};
  RB_RETURN_IF_ERROR(CheckProbabilities(all.scores, "calibration"));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      scorer.work().Borrow(3 * all.scores.size_bytes(), "the calibration"));
  const double mean_prediction = all.MeanPrediction();
  if (mean_prediction == 0)
    return absl::FailedPreconditionError("every score is 0, so no positive is expected");
  if (terms.prevalence) {
    RB_ASSIGN_OR_RETURN(const Figure mean, MeanOfRows(scorer, terms.prevalence,
                                                      [&](size_t row) { return all.scores[row]; }));
    return PrevalenceOver(*terms.prevalence, mean);
  }
  Figure ratio = RatioOfRows(all);
  HoldRowsFixed(ratio);
  AssumePrevalence(std::nullopt, design, ratio);
  return UnlessSubjectsWereSampledByClass(design, std::move(ratio));
}

absl::StatusOr<ObservedBins> ObserveByBin(std::span<const double> scores, const RowDesign& design,
                                          std::span<const uint32_t> grades,
                                          std::optional<double> stated_prevalence, Work& work) {
  RB_RETURN_IF_ERROR(CheckProbabilities(scores, "calibration"));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(6 * scores.size_bytes(), "the calibration"));
  RB_ASSIGN_OR_RETURN(ScoreBins cut, grades.empty() ? BinsOfScores(scores, design.counts)
                                                    : BinsOfGrades(grades, design.counts));
  // Only where the predictions are held fixed may they choose the edges.
  const bool may_follow_scores =
      cut.by_grade ? !stated_prevalence : HoldsPredictionsFixed(design, stated_prevalence);
  if (grades.empty() && !may_follow_scores) cut = FixedBins(scores, design.counts);
  ObservedBins observed{.shares_of_delta = cut.bins.size(), .by_grade = cut.by_grade};
  const RowDesign weighted = AtPrevalence(design, stated_prevalence);
  for (const auto& [rows, range] : cut.bins) {
    RB_RETURN_IF_ERROR(work.Check());
    if (std::ranges::none_of(rows, [&](uint32_t row) { return MassOfRow(design, row) > 0; }))
      continue;
    observed.bins.push_back(Observe({scores, weighted, rows, range}, design, stated_prevalence));
    if (!grades.empty()) observed.bins.back().grade = grades[rows.front()];
  }
  std::ranges::stable_sort(observed.bins, {}, &ObservedBin::mean_prediction);
  return observed;
}

}  // namespace rankbound
