#include "core/figure/cutoff_choice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rankbound {
namespace {

// The threshold that flags every row above `score` and none at it.
double JustAbove(double score) { return std::nextafter(score, HUGE_VAL); }

// The highest score of either class from which down `is_enough` holds, or else minus infinity.
template <typename Predicate>
double HighestScoreWith(const ClassRates& rates, Predicate is_enough) {
  double highest = -HUGE_VAL;
  for (const RateCurve* curve : {&rates.positives, &rates.negatives}) {
    const std::span<const double> scores = curve->scores();
    const auto first = std::partition_point(scores.begin(), scores.end(), std::not_fn(is_enough));
    if (first != scores.end()) highest = std::max(highest, *first);
  }
  return highest;
}

// Bisects for a score that passes and whose neighbour on the side of `failing` does not. Any score
// that passes would be valid, so `passes` need not be monotone.
template <typename Predicate>
std::optional<double> LastScoreThatPasses(std::span<const double> scores, ptrdiff_t passing,
                                          ptrdiff_t failing, Predicate passes) {
  if (!passes(scores[passing])) return std::nullopt;
  while (std::abs(failing - passing) > 1) {
    const ptrdiff_t middle = std::midpoint(passing, failing);
    (passes(scores[middle]) ? passing : failing) = middle;
  }
  return scores[passing];
}

std::optional<double> ForSensitivity(const RateCurve& positives, double target, Delta delta) {
  const std::span<const double> scores = positives.scores();
  return LastScoreThatPasses(scores, std::ssize(scores) - 1, -1, [&](double score) {
    return positives.From(score).Evidence(target, delta) >= 0;
  });
}

std::optional<double> ForSpecificity(const RateCurve& negatives, double target, Delta delta) {
  const std::span<const double> scores = negatives.scores();
  const std::optional<double> last_unflagged =
      LastScoreThatPasses(scores, 0, std::ssize(scores), [&](double score) {
        return score < HUGE_VAL &&
               negatives.From(JustAbove(score)).Mirrored().Evidence(target, delta) >= 0;
      });
  return last_unflagged ? std::optional(JustAbove(*last_unflagged)) : std::nullopt;
}

// The most errors among a class's rows with which it passes the binomial test of the target.
std::optional<double> MostErrors(const ClassRates& rates, const RateCurve& of_class, double target,
                                 Delta delta) {
  if (!rates.design().is_plain()) return std::nullopt;
  const double rows = of_class.unit_count();
  double passing = 0;
  for (double failing = rows; failing - passing > 1;) {
    const double errors = std::floor((passing + failing) / 2);
    (ShareSample::OfTrials(rows - errors, rows).Evidence(target, delta) >= 0 ? passing : failing) =
        errors;
  }
  return passing;
}

// Whether the rows are independent draws from the population itself.
bool IsSimpleSample(const ClassRates& rates) {
  return rates.design().is_plain() && !rates.design().has_sampling_weights() &&
         !rates.stated_prevalence;
}

// Given the score of rank j + 1, the rows above it are independent draws from above it, and so
// their precision is binomial. Each of a fixed list of ranks gets a share of delta.
std::optional<double> ForPrecisionByRanks(const ClassRates& rates, double target, Delta delta) {
  const double rows = rates.positives.unit_count() + rates.negatives.unit_count();
  const double first = std::ceil(std::log(delta.value()) / std::log(target));
  const auto flagged_from = [&](double threshold) {
    return rates.positives.MassFrom(threshold) + rates.negatives.MassFrom(threshold);
  };
  std::optional<double> lowest;
  for (double rank = first, next = 0; rank <= rows; rank = next) {
    next = std::min(rows + 1, std::ceil(rank + std::max(2 * std::sqrt(rank), rank / 1000)));
    const Delta share = delta.Share(std::log(next / rank) / std::log((rows + 1) / first));
    const double first_left_out =
        HighestScoreWith(rates, [&](double score) { return flagged_from(score) > rank; });
    if (first_left_out == HUGE_VAL) continue;
    const double threshold = rank == rows ? -HUGE_VAL : JustAbove(first_left_out);
    const ShareSample flagged =
        ShareSample::OfTrials(rates.positives.MassFrom(threshold), flagged_from(threshold));
    if (flagged.value() > target && flagged.Evidence(target, share) >= 0) lowest = threshold;
  }
  return lowest;
}

// The bound holds at all thresholds at once, so any search will do. This one climbs from the lowest
// positive score at which the sample has the precision, and then bisects its last step.
std::optional<double> ForPrecisionByRates(const ClassRates& rates, double target, Delta delta) {
  const ShareSample prevalence = ShareSample::OfPositives(rates.design());
  const auto sample_passes = [&](double score) {
    return PrecisionOf(rates.positives.RateFrom(score), rates.negatives.RateFrom(score),
                       rates.prevalence()) > target;
  };
  const auto passes = [&](double score) {
    return sample_passes(score) && PrecisionAtAnyThreshold(rates, prevalence, score)
                                           .guaranteed(delta, Sides::kLower)
                                           ->interval.lower >= target;
  };
  const std::span<const double> scores = rates.positives.scores();
  ptrdiff_t failing =
      std::find_if(scores.rbegin(), scores.rend(), sample_passes).base() - scores.begin();
  while (failing > 0) {
    const ptrdiff_t next = failing * 7 / 8;
    if (const auto found = LastScoreThatPasses(scores, next, failing, passes)) return found;
    failing = next;
  }
  return std::nullopt;
}

void Promise(CutoffTarget target, Delta delta, Figure& figure) {
  figure.guaranteed = [target, delta, otherwise = std::move(figure.guaranteed)](Delta its,
                                                                                Sides sides) {
    absl::StatusOr<Bound> bound = otherwise(its, sides);
    if (!bound.ok()) return bound;
    if (sides == Sides::kLower && its.value() >= delta.value())
      bound->interval = {target.at_least, 1};
    bound->guarantee.method = "chosen-threshold/1";
    bound->guarantee.Assume({assumption::kTargetFixed});
    return bound;
  };
}

}  // namespace

std::optional<Cutoff> ChooseCutoff(const ClassRates& rates, CutoffTarget target, Delta delta) {
  using enum CutoffTarget::Measure;
  const std::optional<double> threshold =
      target.measure == kSensitivity   ? ForSensitivity(rates.positives, target.at_least, delta)
      : target.measure == kSpecificity ? ForSpecificity(rates.negatives, target.at_least, delta)
      : IsSimpleSample(rates)          ? ForPrecisionByRanks(rates, target.at_least, delta)
                                       : ForPrecisionByRates(rates, target.at_least, delta);
  if (!threshold) return std::nullopt;
  ThresholdOrigin origin{.by_positives = target.measure != kSpecificity,
                         .by_negatives = target.measure != kSensitivity};
  if (target.measure != kPrecision) {
    origin.most_errors = MostErrors(rates, origin.by_positives ? rates.positives : rates.negatives,
                                    target.at_least, delta);
  }
  Cutoff cutoff = CutoffAt(rates, *threshold, origin);
  Promise(target, delta,
          target.measure == kSensitivity   ? cutoff.sensitivity
          : target.measure == kSpecificity ? cutoff.specificity
                                           : cutoff.precision.value());
  return cutoff;
}

std::vector<Cutoff> GainsTable(const ClassRates& rates) {
  const double pi = rates.prevalence();
  std::vector<Cutoff> table;
  const auto share_from = [&](double threshold) {
    return pi * rates.positives.RateFrom(threshold) +
           (1 - pi) * rates.negatives.RateFrom(threshold);
  };
  ThresholdOrigin origin = kChosenByBothClasses;
  origin.by_fixed_rank = IsSimpleSample(rates);
  for (int tenths = 1; tenths < 10; ++tenths) {
    const double first_left_out = HighestScoreWith(
        rates, [&](double score) { return share_from(score) > tenths / 10.0 + 1e-12; });
    const double threshold = JustAbove(first_left_out);
    const bool is_new = table.empty() || table.back().threshold != threshold;
    if (is_new && first_left_out < HUGE_VAL && share_from(threshold) > 0)
      table.push_back(CutoffAt(rates, threshold, origin));
  }
  return table;
}

}  // namespace rankbound
