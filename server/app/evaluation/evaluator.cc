#include "server/app/evaluation/evaluator.h"

namespace rankbound::server {

Evaluator::Evaluator(const Backend& backend) : backend_(backend) {}
Evaluator::~Evaluator() = default;

absl::StatusOr<v1::EvaluateResponse> Evaluator::Evaluate(RequestStream<v1::EvaluateRequest>&,
                                                         Work&) {
  return absl::UnimplementedError("Evaluate");
}

absl::StatusOr<v1::CompareResponse> Evaluator::Compare(RequestStream<v1::CompareRequest>&, Work&) {
  return absl::UnimplementedError("Compare");
}

absl::StatusOr<v1::PlanSampleSizeResponse> Evaluator::PlanSampleSize(
    const v1::PlanSampleSizeRequest&, Work&) {
  return absl::UnimplementedError("PlanSampleSize");
}

}  // namespace rankbound::server
