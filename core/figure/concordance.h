#ifndef RANKBOUND_CORE_FIGURE_CONCORDANCE_H_
#define RANKBOUND_CORE_FIGURE_CONCORDANCE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/registry.h"
#include "core/sample/row_design.h"

namespace rankbound {

// Harrell's C of the scores `a` or, if `b` is given, that less the C of `b`. Refuses a design with
// no times, and a score that is no number. FAILED_PRECONDITION if no row is known to have had its
// event before another. `work` must outlive the figure. Derived in docs/censoring.md.
absl::StatusOr<Figure> ConcordanceFigure(std::span<const double> a, std::span<const double> b,
                                         const RowDesign& design, Work& work);

// The concordance of the scores with the ends of follow-up before the horizon, if it is so far from
// 1/2 that censoring is clearly not independent of them. An approximate check, and no bound.
std::optional<double> ConcordanceWithCensoring(std::span<const double> scores,
                                               const RowDesign& design, double horizon, Work& work);

// ConcordanceFigure, for the registry.
absl::StatusOr<Figure> MeasureConcordance(Scorer& scorer, const FigureTerms&);
absl::StatusOr<Figure> PairedConcordance(Scorer& a, Scorer& b, const FigureTerms&, Delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CONCORDANCE_H_
