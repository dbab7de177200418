#include "client/cpp/evaluation_client.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "client/cpp/calls.h"
#include "client/cpp/request_pieces.h"
#include "rankbound/v1/evaluation.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using EvaluationStub = v1::EvaluationService::Stub;

namespace {

template <typename Unary, typename Stream, typename Request>
auto CallBySize(const Connection& connection, Unary unary, Stream stream, const Request& request) {
  if (request.ByteSizeLong() <= 3 * internal::kPieceBytes) {
    return internal::Unary(connection, Length::kGrowsWithData, unary, request);
  }
  return internal::ClientStreaming(connection, stream, [&](internal::Send<Request> send) {
    internal::SendInPieces(request, send);
    return absl::OkStatus();
  });
}

// The server holds the bytes of a join until it has both headers, so the labels should come first.
constexpr auto kInLabels = [](auto& to) { return to.mutable_label_table()->mutable_data(); };

}  // namespace

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(
    const v1::EvaluateRequest& request) const {
  return CallBySize(connection_, &EvaluationStub::Evaluate, &EvaluationStub::EvaluateStream,
                    request);
}

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(const v1::EvaluateRequest& options,
                                                                ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::EvaluateStream, options,
                          {{&table, internal::kInTable}});
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(
    const v1::CompareRequest& request) const {
  return CallBySize(connection_, &EvaluationStub::Compare, &EvaluationStub::CompareStream, request);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::CompareStream, options,
                          {{&table, internal::kInTable}});
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource* table,
                                                              ByteSource& baseline) const {
  return internal::Upload(connection_, &EvaluationStub::CompareStream, options,
                          {{table, internal::kInTable}, {&baseline, internal::kInBaseline}});
}

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(const v1::EvaluateRequest& options,
                                                                ByteSource* table,
                                                                ByteSource& labels) const {
  return internal::Upload(connection_, &EvaluationStub::EvaluateStream, options,
                          {{&labels, kInLabels}, {table, internal::kInTable}});
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource* table,
                                                              ByteSource* baseline,
                                                              ByteSource& labels) const {
  return internal::Upload(
      connection_, &EvaluationStub::CompareStream, options,
      {{&labels, kInLabels}, {table, internal::kInTable}, {baseline, internal::kInBaseline}});
}

absl::StatusOr<v1::PlanSampleSizeResponse> EvaluationClient::PlanSampleSize(
    const v1::PlanSampleSizeRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &EvaluationStub::PlanSampleSize, request);
}

}  // namespace rankbound::client
