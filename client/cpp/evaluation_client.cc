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

template <typename Request>
struct TableUpload {
  ByteSource* source;  // It may be null.
  v1::TableInput* (Request::*field)();
};

// The server holds the bytes of a join until it has both headers, so the labels should come first.
template <typename Method, typename Request>
auto UploadTables(const Connection& connection, Method method, const Request& options,
                  std::vector<TableUpload<Request>> tables) {
  std::erase_if(tables, [](const auto& table) { return table.source == nullptr; });
  const auto produce = [&](internal::Send<Request> send) {
    Request first = options;
    for (const TableUpload<Request>& table : tables) {
      absl::Status status =
          internal::SendBytes(std::exchange(first, {}), *table.source, send,
                              [&](Request& to) { return (to.*table.field)()->mutable_data(); });
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  };
  return internal::ClientStreaming(connection, method, produce, [&] {
    return std::ranges::all_of(tables, [](const auto& table) { return table.source->Rewind(); });
  });
}

}  // namespace

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(
    const v1::EvaluateRequest& request) const {
  return CallBySize(connection_, &EvaluationStub::Evaluate, &EvaluationStub::EvaluateStream,
                    request);
}

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(const v1::EvaluateRequest& options,
                                                                ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::EvaluateStream, options, table);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(
    const v1::CompareRequest& request) const {
  return CallBySize(connection_, &EvaluationStub::Compare, &EvaluationStub::CompareStream, request);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource& table) const {
  return internal::Upload(connection_, &EvaluationStub::CompareStream, options, table);
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource* table,
                                                              ByteSource& baseline) const {
  return UploadTables(connection_, &EvaluationStub::CompareStream, options,
                      {{table, &v1::CompareRequest::mutable_table},
                       {&baseline, &v1::CompareRequest::mutable_baseline}});
}

absl::StatusOr<v1::EvaluateResponse> EvaluationClient::Evaluate(const v1::EvaluateRequest& options,
                                                                ByteSource* table,
                                                                ByteSource& labels) const {
  return UploadTables(connection_, &EvaluationStub::EvaluateStream, options,
                      {{&labels, &v1::EvaluateRequest::mutable_label_table},
                       {table, &v1::EvaluateRequest::mutable_table}});
}

absl::StatusOr<v1::CompareResponse> EvaluationClient::Compare(const v1::CompareRequest& options,
                                                              ByteSource* table,
                                                              ByteSource* baseline,
                                                              ByteSource& labels) const {
  return UploadTables(connection_, &EvaluationStub::CompareStream, options,
                      {{&labels, &v1::CompareRequest::mutable_label_table},
                       {table, &v1::CompareRequest::mutable_table},
                       {baseline, &v1::CompareRequest::mutable_baseline}});
}

absl::StatusOr<v1::PlanSampleSizeResponse> EvaluationClient::PlanSampleSize(
    const v1::PlanSampleSizeRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &EvaluationStub::PlanSampleSize, request);
}

}  // namespace rankbound::client
