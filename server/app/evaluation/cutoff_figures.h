#ifndef RANKBOUND_SERVER_APP_EVALUATION_CUTOFF_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CUTOFF_FIGURES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/interval/scorer_estimate.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/questions.h"

namespace rankbound::server {

// Checks the options that concern cut-offs and the prevalence.
absl::Status CheckCutoffOptions(const v1::EvaluateRequest& request);
bool AsksForCutoffs(const v1::EvaluateRequest& request);
std::optional<double> StatedPrevalence(const v1::EvaluateRequest& request);

// On the scale of the turned scores.
absl::StatusOr<std::vector<double>> GivenThresholds(const v1::EvaluateRequest& request,
                                                    const v1::InputSummary& input);

// Adds `cutoffs` and `gains`. The response must have its `input`.
absl::Status AddCutoffs(const v1::EvaluateRequest& request, Scorer& scorer,
                        const Questions& questions, Work& work, v1::EvaluateResponse& response);

// Adds the cut-offs at the given thresholds to a segment, whose rows `scorer` is of. Their gates
// count towards its verdict.
absl::Status AddCutoffs(const v1::EvaluateRequest& request, const v1::InputSummary& input,
                        Scorer& scorer, const Questions& questions, const SharedDelta& delta,
                        Work& work, v1::Segment& segment);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CUTOFF_FIGURES_H_
