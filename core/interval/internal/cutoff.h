#ifndef RANKBOUND_CORE_INTERVAL_INTERNAL_CUTOFF_H_
#define RANKBOUND_CORE_INTERVAL_INTERNAL_CUTOFF_H_

#include <optional>

#include "core/interval/internal/class_rates.h"

namespace rankbound {

// What happens when rows are flagged from a threshold up. Each guaranteed interval holds on its own
// with probability 1 - delta. Derived in docs/cutoffs.md.
struct Cutoff {
  double threshold = 0;
  Estimate sensitivity;
  Estimate specificity;
  Estimate share_flagged;
  // Empty if no row is flagged.
  std::optional<Estimate> precision;
  std::optional<Estimate> lift;
  // Empty if every row is.
  std::optional<Estimate> negative_predictive_value;
};

// Whose scores a threshold was chosen by. The bounds allow for that choice.
enum class ChosenBy { kNobody, kPositives, kNegatives, kBoth };

Cutoff CutoffAt(const ClassRates& rates, double threshold, ChosenBy chosen_by);

// The precision of a CutoffAt with ChosenBy::kBoth, which is quicker to have alone.
Estimate PrecisionAtAnyThreshold(const ClassRates& rates, const ShareSample& prevalence,
                                 double threshold);

// Bayes's rule: pi s / (pi s + (1 - pi) f). Not a number if nothing is flagged.
inline double PrecisionOf(double sensitivity, double fpr, double prevalence) {
  return prevalence * sensitivity / (prevalence * sensitivity + (1 - prevalence) * fpr);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_INTERNAL_CUTOFF_H_
