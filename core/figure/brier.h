#ifndef RANKBOUND_CORE_FIGURE_BRIER_H_
#define RANKBOUND_CORE_FIGURE_BRIER_H_

#include "core/figure/registry.h"

namespace rankbound {

// The mean of (label - score)^2, for scores that are probabilities. Refuses any others. Derived in
// docs/calibration.md.
absl::StatusOr<Figure> MeasureBrier(Scorer& scorer, const FigureTerms& terms);

// A's less B's, from each row's difference.
absl::StatusOr<Figure> PairedBrier(Scorer& a, Scorer& b, const FigureTerms& terms, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_BRIER_H_
