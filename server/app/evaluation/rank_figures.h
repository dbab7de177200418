#ifndef RANKBOUND_SERVER_APP_EVALUATION_RANK_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_RANK_FIGURES_H_

#include <vector>

#include "core/metric/phi.h"
#include "server/app/evaluation/curve_reader.h"

namespace rankbound::server {

// Adds W_phi for each of the request's functions: from the ranks, from the curve, and smoothed.
absl::Status AddRankStatistics(const v1::EvaluateRequest& request, const std::vector<Phi>& phis,
                               CurveReader& reader, const ScorerEstimate& estimate, Work& work,
                               v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_RANK_FIGURES_H_
