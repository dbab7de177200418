#include "core/figure/folds.h"

#include <cmath>
#include <memory>
#include <utility>

#include "core/base/status.h"
#include "core/bound/pair_bet.h"

namespace rankbound {
namespace {

void RestateForFolds(Guarantee& guarantee, std::string_view method) {
  Guarantee restated{.method = std::string(method), .kind = guarantee.kind};
  for (size_t index = 0; index < guarantee.assumptions.size(); ++index) {
    const std::string& id = guarantee.assumption_ids[index];
    if (id == assumption::kScorerFixed.id || id == assumption::kScorersFixed.id) continue;
    restated.Assume({{id, guarantee.assumptions[index]}});
    // A bound that holds the sizes fixed does not mind how they were dealt out.
    if (id == assumption::kSubjectsShareOne.id || id == assumption::kSubjectSizeCapId)
      restated.Assume({assumption::kFoldsIgnoreSubjects});
  }
  restated.Assume({assumption::kFoldModels, assumption::kRefitNotCovered});
  guarantee = std::move(restated);
}

// Each of K folds is bounded with delta / K.
absl::StatusOr<Bound> MeanOfBounds(const std::vector<Figure>& folds, Delta delta, Sides sides) {
  const auto count = static_cast<double>(folds.size());
  Bound mean{{0, 0}};
  for (const Figure& fold : folds) {
    RB_ASSIGN_OR_RETURN(Bound bound, fold.guaranteed(delta.Split(count), sides));
    mean.interval.lower += bound.interval.lower;
    mean.interval.upper += bound.interval.upper;
    mean.guarantee = std::move(bound.guarantee);
  }
  mean.interval = {mean.interval.lower / count, mean.interval.upper / count};
  RestateForFolds(mean.guarantee, "fold-mean/1");
  mean.guarantee.confidence = delta.confidence();
  mean.guarantee.sides = sides;
  return mean;
}

absl::StatusOr<std::optional<Figure::Approximation>> ApproximateMean(
    const std::vector<Figure>& folds, double value, const FoldTerms& terms, Delta delta,
    Sides sides) {
  double variance = 0;
  Guarantee promise;
  for (const Figure& fold : folds) {
    if (!fold.approximate) return std::nullopt;
    RB_ASSIGN_OR_RETURN(const auto own, fold.approximate(delta, Sides::kBoth));
    if (!own) continue;
    variance += std::pow(own->standard_error.value_or(0), 2);
    promise = own->bound.guarantee;
  }
  const double error =
      terms.standard_error.value_or(std::sqrt(variance) / static_cast<double>(folds.size()));
  if (!(error > 0)) return std::nullopt;
  RestateForFolds(promise, terms.standard_error                                 ? "ledell/1"
                           : promise.method.find("delong") != std::string::npos ? "fold-delong/1"
                                                                                : "fold-normal/1");
  return NormalApproximation(value, error * std::sqrt(terms.repeats), terms.range, promise, delta,
                             sides);
}

absl::StatusOr<Bound> ForwardBound(const std::vector<PairsRecipe>& folds, Work& work, Delta delta,
                                   Sides sides) {
  size_t bytes = 0;
  for (const PairsRecipe& fold : folds) bytes += fold.bytes;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(bytes, "the bound for the folds"));
  std::vector<std::unique_ptr<const FixedPairs>> owned;
  std::vector<const FixedPairs*> pairs;
  for (const PairsRecipe& fold : folds) {
    RB_RETURN_IF_ERROR(work.Check());
    pairs.push_back(owned.emplace_back(fold.make()).get());
  }
  Bound bound{FromLowerEnds(delta, sides,
                            [&](bool mirrored, Delta each) {
                              return ForwardLowerEnd(pairs, mirrored, each, work);
                            }),
              folds.front().promise};
  RB_RETURN_IF_ERROR(work.Check());
  const bool is_difference = pairs.front()->is_difference();
  if (is_difference) bound.interval = {2 * bound.interval.lower - 1, 2 * bound.interval.upper - 1};
  RestateForFolds(bound.guarantee,
                  is_difference ? "paired-forward-pair-bet/1" : "forward-pair-bet/1");
  bound.guarantee.Replace(assumption::kFoldModels, assumption::kForwardFolds);
  bound.guarantee.confidence = delta.confidence();
  bound.guarantee.sides = sides;
  return bound;
}

}  // namespace

Figure MeanOverFolds(const std::vector<Figure>& folds, const FoldTerms& terms) {
  const Figure& first = folds.front();
  Figure mean{.id = first.id, .obstacle = first.obstacle, .less_is_better = first.less_is_better};
  for (const Figure& fold : folds) mean.value += fold.value;
  mean.value /= static_cast<double>(folds.size());
  if (first.guaranteed) mean.guaranteed = std::bind_front(MeanOfBounds, folds);
  mean.approximate = std::bind_front(ApproximateMean, folds, mean.value, terms);
  if (!mean.guaranteed || !terms.takes_the_prevalence_of_a_fold) return mean;
  return Unless(
      ObstacleBecause("this figure depends on the share of positives, which folds often hold fixed",
                      "state that share as `prevalence`"),
      std::move(mean));
}

Figure::Guaranteed BetOnForwardFolds(std::span<const std::optional<PairsRecipe>> folds,
                                     Work& work) {
  std::vector<PairsRecipe> recipes;
  double written_out = 0;
  for (const std::optional<PairsRecipe>& fold : folds) {
    if (!fold) return nullptr;
    written_out += recipes.emplace_back(*fold).rows_from_counts;
  }
  if (folds.size() < 2 || written_out > kMostRowsFromCounts) return nullptr;
  return std::bind_front(ForwardBound, std::move(recipes), std::ref(work));
}

// A row's influence is its placement less its fold's AUC, over its class's share of all N rows. The
// variance is the mean over the folds of the mean squared influence, over N.
double LeDellError(std::span<const ScorerEstimate* const> folds) {
  double positives = 0;
  double negatives = 0;
  for (const ScorerEstimate* fold : folds) {
    positives += fold->tally().positive_mass();
    negatives += fold->tally().negative_mass();
  }
  const double size = positives + negatives;
  double sum = 0;
  for (const ScorerEstimate* estimate : folds) {
    const PairMoments fold = PairMomentsOf(estimate->tally());
    sum += (fold.positives * fold.positive_spread * std::pow(size / positives, 2) +
            fold.negatives * fold.negative_spread * std::pow(size / negatives, 2)) /
           (fold.positives + fold.negatives);
  }
  return std::sqrt(sum / static_cast<double>(folds.size()) / size);
}

}  // namespace rankbound
