#ifndef RANKBOUND_SERVER_RPC_DISPATCHER_H_
#define RANKBOUND_SERVER_RPC_DISPATCHER_H_

#include <google/protobuf/message.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>
#include <grpcpp/support/status.h>
#include <grpcpp/support/sync_stream.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/app/application.h"
#include "server/app/call/stall_guard.h"
#include "server/app/common/stream.h"
#include "server/rpc/held_responses.h"

namespace rankbound::server {

// If the message names a request field, the result has a Notice among its details.
grpc::Status ToGrpc(const absl::Status& status);

// Moves a use case's result into the response. A plain status goes with an empty response.
template <typename Response, typename Result>
absl::Status Deliver(Result result, Response& response) {
  if constexpr (std::is_same_v<Result, absl::Status>) {
    return result;
  } else {
    RB_ASSIGN_OR_RETURN(response, std::move(result));
    return absl::OkStatus();
  }
}

// The reads and writes of one streaming call, with the limits on them.
class StreamIo {
 public:
  StreamIo(Application& application, grpc::ServerContext& context, Work& work);

  // Calls `use` with the call's requests, and returns what it returns.
  template <typename Request, typename Stream, typename Use>
  auto WithRequests(Stream& stream, Use use) -> std::invoke_result_t<Use, RequestStream<Request>&> {
    const auto read = [&](Request& request) {
      return Read(request, [&] { return stream.Read(&request); });
    };
    Request first;
    RB_ASSIGN_OR_RETURN(const bool any, read(first));
    if (!any) return InvalidArgument("the stream ended before its first message");
    RequestStream<Request> requests(first, read);
    return use(requests);
  }

  template <typename Stream>
  auto Sender(Stream& stream) {
    return [&](const auto& response) { return Write([&] { return stream.Write(response); }); };
  }

  // For a stream that is meant to stay open, whose messages are each dealt with and dropped.
  void LimitEachMessageOnly() { limit_total_ = false; }

 private:
  absl::StatusOr<bool> Read(google::protobuf::Message& request, absl::FunctionRef<bool()> read);
  absl::Status Write(absl::FunctionRef<bool()> write);
  absl::Status Admit(int64_t message_bytes);
  absl::Status Stalled() const;

  const Limits& limits_;
  Work& work_;
  grpc::ServerContext& context_;
  std::atomic<bool> was_cut_off_ = false;
  StallGuard guard_;
  int64_t charged_bytes_ = 0;
  int64_t received_bytes_ = 0;
  bool limit_total_ = true;
  bool sent_metadata_ = false;
};

// Takes gRPC calls through the gate. `method` is the RPC's name.
class Dispatcher {
 public:
  // Counts a call against --max-connections for as long as it is held.
  using Slot = std::shared_ptr<void>;

  explicit Dispatcher(Application& application) : application_(application) {}

  Application& application() { return application_; }
  HeldResponses& held_responses() { return held_responses_; }

  // `use_case` takes a Work&.
  template <typename Response, typename UseCase>
  grpc::Status Unary(std::string_view method, grpc::ServerContext& context, Response& response,
                     UseCase use_case) {
    return Serve(method, context, open_unary_calls_, [&](Work& work) {
      RB_RETURN_IF_ERROR(Deliver(use_case(work), response));
      // The message, and its bytes.
      RB_ASSIGN_OR_RETURN(Work::Lease memory, HoldResponse(2 * response.ByteSizeLong(), work));
      held_responses_.Hold(context, std::move(memory));
      return absl::OkStatus();
    });
  }

  grpc::Status Streaming(std::string_view method, grpc::ServerContext& context,
                         absl::FunctionRef<absl::Status(StreamIo&, Work&)> use_case);

  // `use_case` takes a RequestStream<Request>& and a Work&.
  template <template <typename> class Reader, typename Request, typename Response, typename UseCase>
  grpc::Status ClientStreaming(std::string_view method, grpc::ServerContext& context,
                               Reader<Request>& reader, Response& response, UseCase use_case) {
    return Streaming(method, context, [&](StreamIo& io, Work& work) {
      return io.WithRequests<Request>(reader, [&](RequestStream<Request>& requests) {
        return Deliver(use_case(requests, work), response);
      });
    });
  }

  // Admits a watch if `first_look` succeeds.
  absl::StatusOr<Slot> AdmitWatch(std::string_view method, grpc::ServerContextBase& context,
                                  absl::FunctionRef<absl::Status()> first_look);

 private:
  grpc::Status Serve(std::string_view method, grpc::ServerContext& context,
                     std::atomic<int64_t>& open, absl::FunctionRef<absl::Status(Work&)> use_case);
  absl::StatusOr<Slot> TakeSlot(std::atomic<int64_t>& open, std::string_view what);

  Application& application_;
  HeldResponses held_responses_;
  // Counted apart, so that long streams cannot shut out short calls.
  std::atomic<int64_t> open_unary_calls_ = 0;
  std::atomic<int64_t> open_streams_ = 0;
  std::atomic<int64_t> open_watches_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_DISPATCHER_H_
