#ifndef RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// For rows of several classes: their AUC. Also adds each class's own to the response.
absl::StatusOr<Figure> MeasureClasses(ScoredRows& rows, v1::Average average, Question question,
                                      Work& work, v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_CLASS_FIGURES_H_
