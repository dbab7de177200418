#ifndef RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/limits.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// For rows of several classes: their AUC. Also adds that of each class, fold and segment to the
// response. The rows and `work` must outlive the figure.
absl::StatusOr<Figure> MeasureClasses(ScoredRows& rows, v1::Average average,
                                      const Question& question, Work& work,
                                      v1::EvaluateResponse& response, const Limits& limits,
                                      std::optional<Gate> gini_gate);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_
