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
  // With subjects: whether `weights` has sampling weights in it.
  bool subjects_have_weights = false;
  // What an inspection found that no bound allows for, if anything.
  const Obstacle* obstacle = nullptr;

  // Whether each class's rows are independent draws that all weigh the same.
  bool is_plain() const { return weights.empty() && subjects == nullptr; }

  bool has_sampling_weights() const {
    return weighting.weights != Weighting::Weights::kAsGiven ||
           (subjects != nullptr ? subjects_have_weights : !weights.empty());
  }
  // Whether a bound is about subjects with the numbers of rows that they have in this sample, since
  // nothing limits what a subject of the population can weigh.
  bool holds_sizes_fixed() const {
    return subjects != nullptr && !weighting.subjects_weigh_equally && !weighting.most_subject_rows;
  }

  std::optional<Obstacle> WhyNoGuarantee() const;
  bool allows_guarantee() const { return !WhyNoGuarantee(); }

  // What each row weighs in the AUC, or nothing if each weighs 1.
  std::span<const double> masses() const { return !weights.empty() ? weights : counts; }
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_
