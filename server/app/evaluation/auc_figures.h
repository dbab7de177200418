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

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_
