#ifndef RANKBOUND_CORE_FIGURE_CUTOFF_H_
#define RANKBOUND_CORE_FIGURE_CUTOFF_H_

#include <array>
#include <cstdint>
#include <optional>

#include "core/figure/class_rates.h"

namespace rankbound {

// What happens when rows are flagged from a threshold up. Each guaranteed interval holds on its own
// with probability 1 - delta. Derived in docs/sample-bounds.md.
struct Cutoff {
  double threshold = 0;
  Figure sensitivity;
  Figure specificity;
  Figure share_flagged;
  // Empty if no row is flagged.
  std::optional<Figure> precision;
  std::optional<Figure> lift;
  // Empty if every row is.
  std::optional<Figure> negative_predictive_value;
  // Each is empty if no negative row is on that side of the threshold.
  std::optional<Figure> positive_likelihood_ratio;
  std::optional<Figure> negative_likelihood_ratio;
};

// How a threshold was chosen, which the bounds must allow for.
struct ThresholdOrigin {
  bool by_positives = false;
  bool by_negatives = false;
  // For a plain design: a bound that the counts alone put on the flagged negatives of the sample,
  // or on its unflagged positives.
  std::optional<double> most_errors;
  // It lies just above the score of a rank that was fixed beforehand, in an unweighted sample.
  bool by_fixed_rank = false;
};

inline constexpr ThresholdOrigin kChosenByBothClasses{.by_positives = true, .by_negatives = true};

Cutoff CutoffAt(const ClassRates& rates, double threshold, ThresholdOrigin origin = {});

// The rows that are not flagged and those that are, each by label and before any weights.
std::array<std::array<int64_t, 2>, 2> CountsAt(const ScorerEstimate& scorer, double threshold);

// The precision of a CutoffAt with kChosenByBothClasses, which is quicker to have alone.
Figure PrecisionAtAnyThreshold(const ClassRates& rates, const ShareSample& prevalence,
                               double threshold);

// Bayes's rule: pi s / (pi s + (1 - pi) f). Not a number if nothing is flagged.
inline double PrecisionOf(double sensitivity, double fpr, double prevalence) {
  return prevalence * sensitivity / (prevalence * sensitivity + (1 - prevalence) * fpr);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CUTOFF_H_
