#ifndef RANKBOUND_CORE_FIGURE_ROW_MEAN_H_
#define RANKBOUND_CORE_FIGURE_ROW_MEAN_H_

#include <optional>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/figure/figure.h"
#include "core/figure/scorer.h"

namespace rankbound {

bool AreProbabilities(std::span<const double> scores);
// Says that the figure `what` needs them.
absl::Status CheckProbabilities(std::span<const double> scores, std::string_view what);

// The same rows, with each class's scale set so that the positives have the stated share of the
// mass. It gives values and approximate intervals, and no guarantee.
RowDesign AtPrevalence(RowDesign design, std::optional<double> stated);

// In proportion to the share of the population that the row stands for.
inline double MassOfRow(const RowDesign& design, size_t row) {
  const std::span<const double> masses = design.masses();
  return (masses.empty() ? 1 : masses[row]) * design.weighting.class_scale[design.labels[row] != 0];
}

using RowValue = absl::FunctionRef<double(size_t row)>;

// The mean of a value from 0 to 1 that each row has, at the stated prevalence or else the sample's.
// Derived in docs/calibration.md.
absl::StatusOr<Figure> MeanOfRows(const Scorer& scorer, std::optional<double> stated,
                                  RowValue value_of);

// The mean of what one scorer has on a row less what another has, which lies from -1 to 1.
absl::StatusOr<Figure> MeanLeadOfRows(const Scorer& first, std::optional<double> stated,
                                      RowValue lead_of);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_ROW_MEAN_H_
