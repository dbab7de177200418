#include "server/rpc/dispatcher.h"

#include <google/protobuf/unknown_field_set.h>

#include <chrono>

namespace rankbound::server {
namespace {

Call CallOf(std::string_view method, grpc::ServerContextBase& context) {
  Call call = {.transport = "grpc", .method = method};
  const auto& metadata = context.client_metadata();
  if (const auto found = metadata.find("authorization"); found != metadata.end()) {
    call.authorization = {found->second.data(), found->second.size()};
  }
  call.interrupt = [&context] {
    if (std::chrono::system_clock::now() >= context.deadline()) {
      return absl::DeadlineExceededError("the call's deadline passed");
    }
    return context.IsCancelled() ? absl::CancelledError("the call was cancelled")
                                 : absl::OkStatus();
  };
  return call;
}

}  // namespace

StreamIo::StreamIo(Application& application, grpc::ServerContext& context, Work& work)
    : limits_(application.backend().limits),
      work_(work),
      guard_(application.sweeper(), std::chrono::seconds(limits_.idle_timeout_seconds),
             [&context] { context.TryCancel(); }) {}

// gRPC's read returns false alike at the end, on a malformed message and on a broken call. Taking
// either of the last two for the end would give a confident answer about part of the rows.
absl::StatusOr<bool> StreamIo::Read(grpc::internal::ServerStreamingInterface& stream,
                                    google::protobuf::Message& request,
                                    absl::FunctionRef<bool()> read) {
  // Parsing clears the message first, so this mark survives only if no message came.
  constexpr int kMark = 19'000;  // A field number that protobuf reserves.
  auto& unknown = *request.GetReflection()->MutableUnknownFields(&request);
  unknown.Clear();
  unknown.AddVarint(kMark, 0);

  guard_.StartWaiting();
  const bool more = read();
  // A round trip through the transport, after which it has reported any cancellation.
  if (!more && !std::exchange(sent_metadata_, true)) stream.SendInitialMetadata();
  guard_.StopWaiting();
  RB_RETURN_IF_ERROR(work_.Check());

  if (more) {
    received_bytes_ = (limit_total_ ? received_bytes_ : 0) + request.ByteSizeLong();
    RB_RETURN_IF_ERROR(limits_.CheckUpload(received_bytes_));
    return true;
  }
  if (unknown.field_count() == 1 && unknown.field(0).number() == kMark) return false;
  return InvalidArgument("a message of the stream is not a valid {}; is all its text UTF-8?",
                         request.GetTypeName());
}

absl::Status StreamIo::Write(absl::FunctionRef<bool()> write) {
  sent_metadata_ = true;
  guard_.StartWaiting();
  const bool written = write();
  guard_.StopWaiting();
  return written ? work_.Check() : absl::CancelledError("the caller stopped reading");
}

grpc::Status Dispatcher::Streaming(std::string_view method, grpc::ServerContext& context,
                                   absl::FunctionRef<absl::Status(StreamIo&, Work&)> use_case) {
  return Serve(method, context, open_streams_, [&](Work& work) {
    StreamIo io(application_, context, work);
    return use_case(io, work);
  });
}

absl::StatusOr<Dispatcher::Slot> Dispatcher::AdmitWatch(
    std::string_view method, grpc::ServerContextBase& context,
    absl::FunctionRef<absl::Status()> first_look) {
  Slot slot;
  RB_RETURN_IF_ERROR(application_.calls().Serve(CallOf(method, context), [&](Work&) {
    RB_ASSIGN_OR_RETURN(slot, TakeSlot(open_watches_, "watches"));
    return first_look();
  }));
  return slot;
}

grpc::Status Dispatcher::Serve(std::string_view method, grpc::ServerContext& context,
                               std::atomic<int64_t>& open,
                               absl::FunctionRef<absl::Status(Work&)> use_case) {
  return ToGrpc(application_.calls().Serve(CallOf(method, context), [&](Work& work) {
    RB_ASSIGN_OR_RETURN(const Slot slot, TakeSlot(open, "calls of this kind"));
    return use_case(work);
  }));
}

absl::StatusOr<Dispatcher::Slot> Dispatcher::TakeSlot(std::atomic<int64_t>& open,
                                                      std::string_view what) {
  const int64_t most = application_.backend().limits.max_connections;
  const bool admitted = ++open <= most;
  Slot slot(&open, [](std::atomic<int64_t>* count) { --*count; });
  if (admitted) return slot;
  return ResourceExhausted("{} {} are open (the server's --max-connections); try again shortly",
                           most, what);
}

}  // namespace rankbound::server
