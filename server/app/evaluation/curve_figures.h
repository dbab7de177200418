#ifndef RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_

#include "absl/status/status.h"
#include "core/figure/scorer.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/questions.h"

namespace rankbound::server {

// Checks the options that concern the ROC curve.
absl::Status CheckCurveOptions(const v1::EvaluateRequest& request);

// Whether it asks for anything that is read from the curve, other than by `report`.
bool AsksAboutTheCurve(const v1::EvaluateRequest& request);

// Adds the average precision. Its bounds take longer than the AUC's, so it gets them only with a
// curve, or if it is asked for.
absl::Status AddAveragePrecision(const v1::EvaluateRequest& request, Scorer& scorer,
                                 const Questions& questions, v1::EvaluateResponse& response);

// Adds what the request asks to have read from the curve and its band.
absl::Status AddCurveFigures(const v1::EvaluateRequest& request, Scorer& scorer,
                             const Questions& questions, v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CURVE_FIGURES_H_
