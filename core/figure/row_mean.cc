#include "core/figure/row_mean.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/share_sample.h"

namespace rankbound {
namespace {

// The least that a mixture of two means can be, by bounds on each.
double LeastMixture(const std::array<ShareSample, 2>& by_class, double prevalence,
                    const PairOfSamples& classes, Delta delta) {
  double least = 1;
  for (const DeltaPair& pair : classes.Divisions(delta)) {
    least = std::min(least, prevalence * by_class[1].LowerEnd(pair.first) +
                                (1 - prevalence) * by_class[0].LowerEnd(pair.second));
  }
  return least;
}

}  // namespace

bool AreProbabilities(std::span<const double> scores) {
  const auto is_probability = [](double score) { return score >= 0 && score <= 1; };
  if (!std::ranges::all_of(scores.first(std::min<size_t>(scores.size(), 64)), is_probability))
    return false;
  std::atomic<bool> all_are = true;
  ParallelRanges(scores.size(), 1 << 16, [&](size_t begin, size_t end) {
    if (!std::ranges::all_of(scores.subspan(begin, end - begin), is_probability)) all_are = false;
  });
  return all_are;
}

absl::Status CheckProbabilities(std::span<const double> scores, std::string_view what) {
  if (AreProbabilities(scores)) return absl::OkStatus();
  const auto [least, most] = std::ranges::minmax(scores);
  return InvalidArgument(
      "{} needs each score to be the probability of the positive class, from 0 to 1 and with no "
      "`lower_is_positive`, but one is {}",
      what, Brief(most > 1 ? most : least));
}

RowDesign AtPrevalence(RowDesign design, std::optional<double> stated) {
  if (!stated) return design;
  design.weighting.class_scale = {1, 1};
  std::array<double, 2> totals = {};
  for (size_t row = 0; row < design.labels.size(); ++row)
    totals[design.labels[row] != 0] += MassOfRow(design, row);
  design.weighting.class_scale = {(1 - *stated) / totals[0], *stated / totals[1]};
  return design;
}

absl::StatusOr<Figure> MeanOfRows(const Scorer& scorer, std::optional<double> stated,
                                  RowValue value_of) {
  const RowDesign& design = scorer.design();
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      scorer.work().Borrow(2 * sizeof(double) * design.labels.size(), "a mean over the rows"));
  double value = 0;
  double error = 0;
  std::string_view method = "from-classes/1";
  IntervalAt guaranteed;
  if (stated) {
    const auto of_class = [&](bool positive) {
      return ShareSample::OfValues(design, [&](size_t row) {
        return (design.labels[row] != 0) == positive ? value_of(row) : NAN;
      });
    };
    const std::array means = {of_class(false), of_class(true)};
    const std::array mirrored_means = {means[0].Mirrored(), means[1].Mirrored()};
    const PairOfSamples classes{design.subjects == nullptr && !design.has_censoring_weights,
                                means[1].unit_count(), means[0].unit_count()};
    value = std::lerp(means[0].value(), means[1].value(), *stated);
    const double of_positives = *stated * means[1].StandardError();
    const double of_negatives = (1 - *stated) * means[0].StandardError();
    error = classes.are_independent ? std::hypot(of_positives, of_negatives)
                                    : of_positives + of_negatives;
    guaranteed = [=, prevalence = *stated](Delta delta, Sides sides) {
      return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
        return LeastMixture(mirrored ? mirrored_means : means, prevalence, classes, each);
      });
    };
  } else {
    const ShareSample mean = ShareSample::OfValues(design, value_of);
    value = mean.value();
    error = mean.StandardError();
    method = mean.method();
    guaranteed = std::bind_front(&ShareSample::Guaranteed, mean);
  }
  Figure figure = FigureOfDesign(value, design, {method, guaranteed}, {});
  if (error > 1e-12) {
    const auto normal = [=](Delta delta, Sides sides) {
      return NormalInterval(value, error, delta, sides);
    };
    Guarantee promise = DeLongGuarantee(design, *Delta::FromValue(0.5), Sides::kBoth);
    promise.method = "normal-mean/1";
    figure.approximate = Approximating(std::move(promise), normal, error);
  }
  AssumePrevalence(stated, design, figure);
  if (stated || design.has_sampling_weights()) return figure;
  figure.Amend([](Guarantee& promise) {
    promise.Replace(assumption::kClassRowsFixed, assumption::kAllRowsFixed);
  });
  return figure;
}

absl::StatusOr<Figure> MeanLeadOfRows(const Scorer& first, std::optional<double> stated,
                                      RowValue lead_of) {
  RB_ASSIGN_OR_RETURN(
      Figure mean, MeanOfRows(first, stated, [&](size_t row) { return (1 + lead_of(row)) / 2; }));
  mean.Amend([](Guarantee& promise) {
    promise.Replace(assumption::kScorerFixed, assumption::kScorersFixed);
  });
  return Rescaled(mean, "", "", 2, -1);
}

}  // namespace rankbound
