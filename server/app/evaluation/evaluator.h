#ifndef RANKBOUND_SERVER_APP_EVALUATION_EVALUATOR_H_
#define RANKBOUND_SERVER_APP_EVALUATION_EVALUATOR_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The use cases of EvaluationService. Thread-safe.
class Evaluator {
 public:
  explicit Evaluator(const Backend& backend) : backend_(backend) {}

  absl::StatusOr<v1::EvaluateResponse> Evaluate(RequestStream<v1::EvaluateRequest>& requests,
                                                Work& work);
  absl::StatusOr<v1::CompareResponse> Compare(RequestStream<v1::CompareRequest>& requests,
                                              Work& work);
  absl::StatusOr<v1::PlanSampleSizeResponse> PlanSampleSize(
      const v1::PlanSampleSizeRequest& request, Work& work);

 private:
  const Backend& backend_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_EVALUATOR_H_
