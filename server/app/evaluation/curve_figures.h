#ifndef RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/interval/scorer_estimate.h"
#include "core/metric/phi.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/questions.h"

namespace rankbound::server {

// Checks the options that concern the ROC curve, and returns the request's functions phi.
absl::StatusOr<std::vector<Phi>> CheckCurveOptions(const v1::EvaluateRequest& request);

// Whether it asks for anything that is read from the curve, other than by `report`.
bool AsksAboutTheCurve(const v1::EvaluateRequest& request);

// Adds what the request asks to have read from the curve and its band.
absl::Status AddCurveFigures(const v1::EvaluateRequest& request, const std::vector<Phi>& phis,
                             const ScorerEstimate& estimate, const Questions& questions, Work& work,
                             v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_
