#include "core/sample/row_design.h"

namespace rankbound {

std::optional<Obstacle> RowDesign::WhyNoGuarantee() const {
  if (obstacle != nullptr) return *obstacle;
  if (has_censoring_weights && has_sampling_weights() &&
      weighting.weights != Weighting::Weights::kByClass) {
    return Obstacle{
        "At a horizon, no guarantee covers sampling weights that depend on more than the label",
        "use `sampled_by_class=true` if a row's chance of being kept depended only on whether its "
        "event was seen, or leave out `horizon` and bound the concordance"};
  }
  if (has_sampling_weights() && weighting.weights == Weighting::Weights::kAsGiven) {
    return Obstacle{
        "No guarantee applies until the largest possible weight is stated",
        "give the largest weight that any row could have had as `max_weight`, or use "
        "`sampled_by_class=true` if a row's chance of being kept depended on its class alone"};
  }
  // Sampling weights can follow the score, so neither they nor the sizes that they leave may be
  // held fixed.
  if (holds_sizes_fixed() && weighting.weights == Weighting::Weights::kCapped) {
    return Obstacle{
        "With sampling weights, no guarantee applies until the most rows that a subject could have "
        "is stated",
        "give the most rows that any subject could have had as `max_subject_rows`, or count each "
        "subject once with `weigh_equally=subjects`"};
  }
  return std::nullopt;
}

// Fixed times settle how many events there are, and a bound would leave out that uncertainty.
std::optional<Obstacle> RowDesign::WhyNoGuaranteeAcrossClasses() const {
  std::optional<Obstacle> of_any_figure = WhyNoGuarantee();
  if (of_any_figure || !(has_censoring_weights && holds_times_fixed)) return of_any_figure;
  return Obstacle{
      "With subjects, folds or weights, no guarantee covers a figure that depends on the share of "
      "events by the horizon",
      "evaluate one unweighted row of each subject, scored by one model"};
}

}  // namespace rankbound
