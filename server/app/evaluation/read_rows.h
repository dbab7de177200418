#ifndef RANKBOUND_SERVER_APP_EVALUATION_READ_ROWS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_READ_ROWS_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// The sealed rows of a call: one scorer for Evaluate, or one for each class, and at least two for
// Compare, each with its name in `input`. Scores are turned so that the higher stands for the
// positive class.
absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::EvaluateRequest>& requests,
                                    const Backend& backend, Work& work);
absl::StatusOr<ScoredRows> ReadRows(RequestStream<v1::CompareRequest>& requests,
                                    const Backend& backend, Work& work);

// The last step of reading: turns the scores and seals the rows, as the request says. The scorers
// must have their names.
template <typename Request>
absl::Status TurnAndSeal(const Request& request, ScoredRows& rows, Work& work);

// Whether that scorer's scores were turned round.
bool IsTurned(const v1::InputSummary& input, int scorer);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_READ_ROWS_H_
