#ifndef RANKBOUND_CORE_FIGURE_CALIBRATION_LINE_H_
#define RANKBOUND_CORE_FIGURE_CALIBRATION_LINE_H_

#include "absl/status/statusor.h"
#include "core/figure/registry.h"

namespace rankbound {

// Logistic regressions of the label on the log odds of the score, which must be a probability. They
// have approximate intervals only. Rows that score exactly 0 or 1 have no log odds, and are left
// out. FAILED_PRECONDITION if the fit has no finite answer.

// It is 1 for scores that are right, and below 1 for scores that are too extreme.
absl::StatusOr<Figure> MeasureCalibrationSlope(Scorer& scorer, const FigureTerms& terms);
// With the slope held at 1. It is 0 for scores that are right, and above 0 if they are too low.
absl::StatusOr<Figure> MeasureCalibrationIntercept(Scorer& scorer, const FigureTerms& terms);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CALIBRATION_LINE_H_
