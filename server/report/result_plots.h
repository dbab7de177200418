#ifndef RANKBOUND_SERVER_REPORT_RESULT_PLOTS_H_
#define RANKBOUND_SERVER_REPORT_RESULT_PLOTS_H_

#include <vector>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/plots.h"

// The plots of a result, each with all that it needs to stand alone in a paper. A list is empty if
// the result has no such curve.
namespace rankbound::server {

// The ROC curve, and for one scorer the precision-recall curve.
std::vector<CaptionedPlot> CurvesOf(const v1::EvaluateResponse& response);
std::vector<CaptionedPlot> CurvesOf(const v1::CompareResponse& response);

std::vector<CaptionedPlot> DecisionCurvesOf(const v1::EvaluateResponse& response);
std::vector<CaptionedPlot> DecisionCurvesOf(const v1::CompareResponse& response);

// The response must have its calibration bins.
CaptionedPlot CalibrationPlotOf(const v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_RESULT_PLOTS_H_
