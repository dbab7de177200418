#ifndef RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/interval/scorer_estimate.h"
#include "server/app/evaluation/figure.h"

// The AUC, and the figures that are made from it. The estimates and the work must outlive them.
namespace rankbound::server {

Figure AucFigure(const ScorerEstimate& estimate);

// A's AUC less B's. Its guaranteed interval is narrowest when it is two-sided and at `delta`.
absl::StatusOr<Figure> AucDifferenceFigure(const ScorerEstimate& a, const ScorerEstimate& b,
                                           Delta delta, Work& work);

Figure GiniOf(const Figure& auc);

// The normal interval for a figure with this standard error, cut to `range`.
Figure::Approximation NormalApproximation(double value, double standard_error, Interval range,
                                          Guarantee guarantee, Delta delta, Sides sides);

// Why rows of this design get no guarantee, as a sentence without its full stop. Empty if they do.
std::string CaveatOf(const RowDesign& design);
// What the caller can do about that, to end a sentence.
std::string RemedyFor(const RowDesign& design);

// Refuses a field that needs a guarantee on rows that have none, before any work is done on them.
absl::Status CheckGateIsPossible(const RowDesign& design, std::string_view field);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_
