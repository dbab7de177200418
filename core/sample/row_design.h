#ifndef RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_
#define RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_

#include <cstdint>
#include <optional>
#include <span>

#include "core/sample/obstacle.h"
#include "core/sample/subjects.h"
#include "core/sample/weighting.h"

namespace rankbound {

// What the rows of a sample stand for. With no `counts`, `weights` or `subjects`, each row is one
// independent draw. Counts go with neither of the others. It owns nothing.
struct RowDesign {
  std::span<const uint8_t> labels;
  std::span<const double> counts;
  // Weighting::Masses.
  std::span<const double> weights;
  const Subjects* subjects = nullptr;
  // The scores are bins of the scores that the bounds are about. Not with weights or subjects.
  bool binned = false;
  Weighting weighting;
  // With subjects or censoring weights: whether `weights` has sampling weights in it.
  bool subjects_have_weights = false;
  // What an inspection found that no bound allows for, if anything.
  const Obstacle* obstacle = nullptr;

  // For censored outcomes; see docs/censoring.md. Over the whole follow-up there are `times`, and a
  // label says whether the event was seen.
  std::span<const double> times;
  // At a horizon, a label says whether the event had happened by then, and `weights` has
  // CensoringWeights in it. These have no cap, and are 0 where the label is unknown.
  bool has_censoring_weights = false;
  // A bound is about rows with the times and events that they have in this sample.
  bool holds_times_fixed = false;

  // Whether each class's rows are independent draws that all weigh the same.
  bool is_plain() const { return weights.empty() && subjects == nullptr; }

  bool is_censored() const { return !times.empty() || has_censoring_weights; }

  bool has_sampling_weights() const {
    return weighting.weights != Weighting::Weights::kAsGiven ||
           (subjects != nullptr || has_censoring_weights ? subjects_have_weights
                                                         : !weights.empty());
  }
  // Whether a bound is about units with the masses that they have in this sample, since nothing
  // limits what a unit of the population can weigh. With fixed times there may be no subjects.
  bool holds_sizes_fixed() const {
    return holds_times_fixed || (subjects != nullptr && !weighting.subjects_weigh_equally &&
                                 !weighting.most_subject_rows);
  }
  // Whether a bound is about the whole population at a horizon. Only the bets of
  // core/bound/censored_bet.h then hold. They take the labels as random, so the class counts may
  // decide nothing, and the two classes are no independent samples.
  bool bets_through_censoring() const { return has_censoring_weights && !holds_times_fixed; }

  std::optional<Obstacle> WhyNoGuarantee() const;
  bool allows_guarantee() const { return !WhyNoGuarantee(); }
  // The same for a figure that depends on the share of positives, such as a precision.
  std::optional<Obstacle> WhyNoGuaranteeAcrossClasses() const;

  // What each row weighs in the AUC, or nothing if each weighs 1.
  std::span<const double> masses() const { return !weights.empty() ? weights : counts; }
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_
