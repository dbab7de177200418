#ifndef RANKBOUND_SERVER_APP_EVALUATION_PRECISION_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_PRECISION_FIGURES_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/interval/scorer_estimate.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/questions.h"

namespace rankbound::server {

// Adds the average precision. Its bounds take longer than the AUC's, so it gets them only with a
// curve or a gate.
absl::Status AddAveragePrecision(const v1::EvaluateRequest& request, const ScorerEstimate& estimate,
                                 const Questions& questions, Work& work,
                                 v1::EvaluateResponse& response);

// A plotted ROC curve and its band in other coordinates.
v1::PrecisionRecallCurve PrecisionRecallOf(const v1::RocCurve& curve, double prevalence);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_PRECISION_FIGURES_H_
