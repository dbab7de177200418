#ifndef RANKBOUND_CORE_FIGURE_TWO_SAMPLES_H_
#define RANKBOUND_CORE_FIGURE_TWO_SAMPLES_H_

#include <array>
#include <optional>
#include <span>

#include "core/figure/registry.h"
#include "core/figure/shared_subjects.h"

namespace rankbound {

// One figure of one of two samples. What it refers to must outlive the difference.
struct SampleFigure {
  Figure figure;
  RowDesign design;
  // If the figure is the AUC or the Gini of all its rows together, and otherwise null.
  const ScorerEstimate* estimate = nullptr;
  // Whom each row is about, or nothing if that is not known of every row.
  std::span<const uint64_t> subject_names;
};

struct SampleDifference {
  Figure figure;
  std::optional<SubjectOverlap> overlap;  // If the figure allows for each subject of both samples.
};

// A's figure less B's, by the narrowest guarantee that their designs allow. Samples with subjects
// are never taken as independent, since a customer is often in both. `may_overlap` says the same of
// any others. Derived in docs/sample-bounds.md, under "Two samples".
absl::StatusOr<SampleDifference> DifferenceOfSamples(const SampleFigure& a, const SampleFigure& b,
                                                     const FigureKind& kind, bool may_overlap,
                                                     Work& work);

// For the approximate test. `units` are each sample's independent rows, subjects or groups.
double WelchDegreesOfFreedom(std::array<double, 2> standard_errors, std::array<double, 2> units);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_TWO_SAMPLES_H_
