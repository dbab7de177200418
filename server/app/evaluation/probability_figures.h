#ifndef RANKBOUND_SERVER_APP_EVALUATION_PROBABILITY_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_PROBABILITY_FIGURES_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/questions.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// Adds the calibration table and the decision curve, if they are asked for. The response must have
// its `figures`.
absl::Status AddProbabilityTables(const v1::EvaluateRequest& request, const ScoredRows& rows,
                                  const Questions& questions, Work& work,
                                  v1::EvaluateResponse& response);

// `at_risks` has the assessed net benefit at each of the `risks`.
google::protobuf::RepeatedPtrField<v1::DecisionPoint> PlottedDecisionCurve(
    const ScoredRows& rows, int scorer, std::optional<double> prevalence,
    const std::vector<double>& risks, const std::vector<const v1::Figure*>& at_risks);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_PROBABILITY_FIGURES_H_
