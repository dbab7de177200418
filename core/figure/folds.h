#ifndef RANKBOUND_CORE_FIGURE_FOLDS_H_
#define RANKBOUND_CORE_FIGURE_FOLDS_H_

#include <optional>
#include <span>
#include <vector>

#include "core/figure/figure.h"
#include "core/interval/design_pairs.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

struct FoldTerms {
  Interval range;  // Of the figure.
  double repeats = 1;
  // LeDell's, if the figure is the AUC of plain rows. Otherwise the folds' own errors are added up.
  std::optional<double> standard_error;
  // Folds are usually dealt out by class, so their shares of positives are no draws.
  bool takes_the_prevalence_of_a_fold = false;
};

// The mean of one figure over the folds of a cross-validation, with the id of the first. Its
// guarantee is about the folds' models, and needs nothing of how the folds depend on each other.
// Derived in docs/sample-bounds.md.
Figure MeanOverFolds(const std::vector<Figure>& folds, const FoldTerms& terms);

namespace assumption {
inline constexpr Assumption kForwardFolds = {
    "forward-folds",
    "The folds follow each other, and each was scored by a model that was trained, tuned and "
    "chosen without that fold and without any later one. Different folds are independent."};
}  // namespace assumption

// For the mean AUC of such folds, or the mean difference of two scorers' AUCs: a guarantee from one
// bet on all folds. They may come in any order. Empty if a fold has no recipe, or if there is only
// one. What the recipes refer to, and `work`, must outlive it. Derived in docs/sample-bounds.md.
Figure::Guaranteed BetOnForwardFolds(std::span<const std::optional<PairsRecipe>> folds, Work& work);

double LeDellError(std::span<const ScorerEstimate* const> folds);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_FOLDS_H_
