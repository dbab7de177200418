#ifndef RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_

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

// From an AUC that has been assessed, so that its bound is not worked out twice.
v1::Figure GiniOf(const v1::Figure& auc);

// Refuses a gate on rows for which no AUC is guaranteed, before any work is done on them.
absl::Status CheckGateIsPossible(const RowDesign& design, std::string_view threshold_field);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_AUC_FIGURES_H_
