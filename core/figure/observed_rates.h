#ifndef RANKBOUND_CORE_FIGURE_OBSERVED_RATES_H_
#define RANKBOUND_CORE_FIGURE_OBSERVED_RATES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/figure/registry.h"

namespace rankbound {

// The rate of positives against the mean score, which must be a probability. Derived in
// docs/calibration.md.

// The one over the other, on all rows. FAILED_PRECONDITION if every score is 0.
absl::StatusOr<Figure> MeasureObservedOverExpected(Scorer& scorer, const FigureTerms& terms);

// The same for the rows of one grade, or of one range of the score.
struct ObservedBin {
  uint32_t grade = 0;  // If the rows have grades.
  Interval scores;     // The least and the highest that its rows have.
  int64_t rows = 0;
  int64_t positives = 0;
  double mean_prediction = 0;
  Figure rate;
  std::optional<Figure> ratio;  // Unless the mean prediction is 0.
  double jeffreys_p_value = 1;
};

struct ObservedBins {
  std::vector<ObservedBin> bins;  // From the lowest mean prediction up.
  size_t shares_of_delta = 1;     // For bounds that hold for all bins at once.
  bool by_grade = false;
};

// `grades` has a number for each row, or is empty. The bins are then the scores themselves if there
// are few, and otherwise tenths of the rows, or fixed ranges where the guarantee needs those.
absl::StatusOr<ObservedBins> ObserveByBin(std::span<const double> scores, const RowDesign& design,
                                          std::span<const uint32_t> grades,
                                          std::optional<double> stated_prevalence, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_OBSERVED_RATES_H_
