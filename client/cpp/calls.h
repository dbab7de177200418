#ifndef RANKBOUND_CLIENT_CPP_CALLS_H_
#define RANKBOUND_CLIENT_CPP_CALLS_H_

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"

// How calls are made: deadlines, retries and chunking. Not part of the library's interface.
namespace rankbound::client::internal {

inline constexpr size_t kPieceBytes = 1 << 20;

enum class Length { kShort, kGrowsWithData };

absl::Status FromGrpc(const grpc::Status& status);

// Makes `attempt` until it gives anything but UNAVAILABLE, attempts run out or `restart` refuses.
// Each attempt must use the connection's current channel.
absl::Status Retry(
    const Connection& connection, Length length,
    absl::FunctionRef<absl::Status(grpc::ClientContext&)> attempt,
    absl::FunctionRef<bool()> restart = [] { return true; });

std::string NewRequestId();

template <typename Request>
Request WithRequestId(Request request) {
  if (request.request_id().empty()) request.set_request_id(NewRequestId());
  return request;
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Unary(const Connection& connection, Length length,
                               grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                            Response*),
                               const Request& request) {
  Response response;
  const absl::Status status = Retry(connection, length, [&](grpc::ClientContext& context) {
    return FromGrpc((Stub(connection.CurrentChannel()).*method)(&context, request, &response));
  });
  if (!status.ok()) return status;
  return response;
}

// Sends one message. False means that the call has ended, and its status says why.
template <typename Request>
using Send = absl::FunctionRef<bool(const Request&)>;

// Where a request takes its bytes.
inline constexpr auto kInTable = [](auto& to) { return to.mutable_table()->mutable_data(); };
inline constexpr auto kInBaseline = [](auto& to) { return to.mutable_baseline()->mutable_data(); };

// Sends `first` and then further messages, each with the next piece of `source` in the field that
// `place` returns.
template <typename Request, typename Place>
absl::Status SendBytes(Request first, ByteSource& source, Send<Request> send, Place place) {
  for (Request request = std::move(first);; request.Clear()) {
    std::string* piece = place(request);
    if (absl::Status status = source.Read(kPieceBytes, *piece); !status.ok()) return status;
    if (!send(request) || piece->size() < kPieceBytes) return absl::OkStatus();
  }
}

// Writes all that `produce` sends. If it fails, the call is cancelled and not ended, so that the
// server never takes a part for the whole.
template <typename Writer, typename Produce>
absl::Status WriteAll(grpc::ClientContext& context, Writer& writer, Produce produce) {
  absl::Status status = produce([&](const auto& request) { return writer.Write(request); });
  if (status.ok()) {
    writer.WritesDone();
  } else {
    context.TryCancel();
  }
  return status;
}

// `produce` takes a Send<Request>.
template <typename Stub, typename Writer, typename Response, typename Produce>
absl::StatusOr<Response> ClientStreaming(
    const Connection& connection, Writer (Stub::*method)(grpc::ClientContext*, Response*),
    Produce produce, absl::FunctionRef<bool()> restart = [] { return true; }) {
  Response response;
  const auto attempt = [&](grpc::ClientContext& context) {
    const Writer writer = (Stub(connection.CurrentChannel()).*method)(&context, &response);
    absl::Status status = WriteAll(context, *writer, produce);
    status.Update(FromGrpc(writer->Finish()));
    return status;
  };
  const absl::Status status = Retry(connection, Length::kGrowsWithData, attempt, restart);
  if (!status.ok()) return status;
  return response;
}

template <typename Request>
struct UploadPart {
  ByteSource* source;  // It may be null.
  std::function<std::string*(Request&)> place;
};

// Sends `options`, and the bytes of each part in turn.
template <typename Method, typename Request>
auto Upload(const Connection& connection, Method method, const Request& options,
            std::vector<UploadPart<Request>> parts) {
  std::erase_if(parts, [](const auto& part) { return part.source == nullptr; });
  const auto produce = [&](Send<Request> send) {
    if (parts.empty()) send(options);
    Request first = options;
    for (const UploadPart<Request>& part : parts) {
      absl::Status status = SendBytes(std::exchange(first, {}), *part.source, send, part.place);
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  };
  return ClientStreaming(connection, method, produce, [&] {
    return std::ranges::all_of(parts, [](const auto& part) { return part.source->Rewind(); });
  });
}

// Hands each response to `receive`, and cancels the call when that fails.
template <typename Response, typename Reader>
absl::Status ReadAll(grpc::ClientContext& context, Reader& reader,
                     absl::FunctionRef<absl::Status(const Response&)> receive) {
  absl::Status status;
  for (Response response; status.ok() && reader.Read(&response);) status = receive(response);
  if (!status.ok()) context.TryCancel();
  return status;
}

template <typename Stub, typename Reader, typename Request, typename Response>
absl::Status ServerStreaming(
    const Connection& connection, Reader (Stub::*method)(grpc::ClientContext*, const Request&),
    const Request& request, absl::FunctionRef<absl::Status(const Response&)> receive,
    absl::FunctionRef<bool()> restart = [] { return true; }) {
  const auto attempt = [&](grpc::ClientContext& context) {
    const Reader reader = (Stub(connection.CurrentChannel()).*method)(&context, request);
    absl::Status status = ReadAll(context, *reader, receive);
    status.Update(FromGrpc(reader->Finish()));
    return status;
  };
  return Retry(connection, Length::kGrowsWithData, attempt, restart);
}

// For a stream that starts with the state of things. It goes on across any number of outages, so
// long as each is short enough for the connection's attempts.
template <typename Method, typename Request, typename Response>
absl::Status Watching(const Connection& connection, Method method, const Request& request,
                      absl::FunctionRef<absl::Status(const Response&)> receive) {
  while (true) {
    bool was_answered = false;
    const auto note = [&](const Response& response) {
      absl::Status status = receive(response);
      was_answered = status.ok();
      return status;
    };
    absl::Status status = ServerStreaming(connection, method, request,
                                          absl::FunctionRef<absl::Status(const Response&)>(note));
    if (!absl::IsUnavailable(status) || !was_answered || connection.options.attempts <= 1 ||
        connection.options.timeout)
      return status;
  }
}

template <typename Request>
Request Named(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

// Joins every page of a list.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> ListAll(const Connection& connection,
                                 grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 Request request = {}) {
  Response all;
  do {
    absl::StatusOr<Response> page = Unary(connection, Length::kShort, method, request);
    if (!page.ok()) return page;
    request.set_page_token(page->next_page_token());
    all.MergeFrom(*page);
  } while (!request.page_token().empty());
  all.clear_next_page_token();
  return all;
}

}  // namespace rankbound::client::internal

#endif  // RANKBOUND_CLIENT_CPP_CALLS_H_
