#ifndef RANKBOUND_CORE_FIGURE_FOLDS_H_
#define RANKBOUND_CORE_FIGURE_FOLDS_H_

#include <optional>
#include <span>
#include <vector>

#include "core/figure/figure.h"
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

double LeDellError(std::span<const ScorerEstimate* const> folds);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_FOLDS_H_
