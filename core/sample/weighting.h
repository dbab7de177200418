#ifndef RANKBOUND_CORE_SAMPLE_WEIGHTING_H_
#define RANKBOUND_CORE_SAMPLE_WEIGHTING_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/sample/subjects.h"

namespace rankbound {

// What the caller knows of the population beyond the rows.
struct WeightingOptions {
  std::optional<double> max_weight;
  std::optional<double> max_positive_weight;  // By default `max_weight`.
  bool sampled_by_class = false;
  bool subjects_weigh_equally = false;  // Otherwise rows do.
  std::optional<int64_t> max_subject_rows;
  std::optional<int64_t> max_positive_subject_rows;  // By default `max_subject_rows`.
};

// How much the rows of a population can weigh. A cap is only ever what the caller states: the
// largest value in a sample is too small just when the heavy row is missing. See docs/samples.md.
struct Weighting {
  enum class Weights {
    kAsGiven,  // There are none, or nothing caps them.
    kByClass,  // They are the same within each class, so they cancel in any rate of one class.
    kCapped,
  };

  // `weights` is empty or above 0, and `subjects` may be null. Refuses what the rows contradict.
  static absl::StatusOr<Weighting> Of(std::span<const uint8_t> labels,
                                      std::span<const double> weights, const Subjects* subjects,
                                      const WeightingOptions& options);

  // Each row's weight over the caps, so that with caps no row and no subject has a mass above 1.
  // Empty if there are no subjects and all are 1. Times `class_scale`, the masses are in proportion
  // to the weights.
  std::vector<double> Masses(std::span<const uint8_t> labels, std::span<const double> weights,
                             const Subjects* subjects) const;

  // The most mass that a subject's positive rows can have, where its whole mass is capped at 1.
  double most_positive_mass() const {
    return most_subject_rows ? static_cast<double>(most_positive_subject_rows) /
                                   static_cast<double>(*most_subject_rows)
                             : 1;
  }

  Weights weights = Weights::kAsGiven;
  std::array<double, 2> class_scale = {1, 1};  // The caps of the negatives and of the positives.

  bool subjects_weigh_equally = false;
  std::optional<int64_t> most_subject_rows;  // Only where rows weigh equally.
  int64_t most_positive_subject_rows = 0;    // Only with the former.
};

// The least and the largest weight of the negatives, and then of the positives.
std::array<Interval, 2> WeightRanges(std::span<const uint8_t> labels,
                                     std::span<const double> weights);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_WEIGHTING_H_
