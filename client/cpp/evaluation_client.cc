#include "client/cpp/evaluation_client.h"

#include "client/cpp/internal/calls.h"
#include "rankbound/v1/evaluation.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using EvaluationStub = v1::EvaluationService::Stub;

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(
    const v1::EvaluateRequest& request) const {
  return internal::Unary(connection_, Length::kGrowsWithData, &EvaluationStub::Evaluate, request);
}

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(const v1::EvaluateRequest& options,
                                                                ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::EvaluateStream, options, table);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(
    const v1::CompareRequest& request) const {
  return internal::Unary(connection_, Length::kGrowsWithData, &EvaluationStub::Compare, request);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::CompareStream, options, table);
}

absl::StatusOr<v1::PlanSampleSizeResponse> EvaluationClient::PlanSampleSize(
    const v1::PlanSampleSizeRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &EvaluationStub::PlanSampleSize, request);
}

}  // namespace rankbound::client
