#include "server/rpc/dispatcher.h"

#include <google/protobuf/unknown_field_set.h>
#include <grpc/grpc.h>

#include <algorithm>
#include <chrono>
#include <string>
#include "server/app/call/call_supervisor.h"
#include "server/report/notices.h"
#include "server/rpc/call_probe.h"

namespace rankbound::server {
namespace {

// A gRPC client replaces an error whose trailers pass 8 KiB with one of its own.
bool FitsInTrailers(const std::string& message, const std::string& details) {
  constexpr size_t kMostBytes = 7500;
  const size_t percent_encoded = std::count_if(message.begin(), message.end(), [](char byte) {
    return byte < ' ' || byte > '~' || byte == '%';
  });
  const size_t details_in_base64 = details.size() * 4 / 3;
  return message.size() + 2 * percent_encoded + details_in_base64 <= kMostBytes;
}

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
      context_(context),
      guard_(application.sweeper(), std::chrono::seconds(limits_.idle_timeout_seconds), [this] {
        was_cut_off_ = true;
        // Unlike TryCancel, this tells the caller why.
        grpc_call_cancel_with_status(context_.c_call(), GRPC_STATUS_CANCELLED,
                                     std::string(Stalled().message()).c_str(), nullptr);
      }) {}

absl::Status StreamIo::Stalled() const {
  return Error(absl::StatusCode::kCancelled,
               "the server closed the stream, which was idle for {} seconds (the server's "
               "--idle-timeout-seconds); open a new one",
               limits_.idle_timeout_seconds);
}

absl::Status StreamIo::Admit(int64_t message_bytes) {
  received_bytes_ = (limit_total_ ? received_bytes_ : 0) + message_bytes;
  RB_RETURN_IF_ERROR(limits_.CheckUpload(received_bytes_));
  // The first message, the current one, and the next in gRPC's buffers.
  const int64_t more = std::max<int64_t>(3 * message_bytes - charged_bytes_, 0);
  RB_RETURN_IF_ERROR(work_.Reserve(more, "the stream's messages"));
  charged_bytes_ += more;
  return absl::OkStatus();
}

// gRPC's read returns false alike at the end, on a malformed message and on a broken call. Taking
// either of the last two for the end would give a confident answer about part of the rows.
absl::StatusOr<bool> StreamIo::Read(google::protobuf::Message& request,
                                    absl::FunctionRef<bool()> read) {
  // Parsing clears the message first, so this mark survives only if no message came.
  constexpr int kMark = 19'000;  // A field number that protobuf reserves.
  auto& unknown = *request.GetReflection()->MutableUnknownFields(&request);
  unknown.Clear();
  unknown.AddVarint(kMark, 0);

  guard_.StartWaiting();
  const bool more = read();
  // A call that has answered already stores each message by itself, or stores nothing.
  const bool is_broken = !more && !std::exchange(sent_metadata_, true) && !ProbeCall(context_);
  guard_.StopWaiting();
  if (was_cut_off_) return Stalled();
  RB_RETURN_IF_ERROR(work_.Check());
  if (is_broken)
    return absl::CancelledError("the stream broke off, as it does at a message of more than 4 MiB");
  if (more) {
    RB_RETURN_IF_ERROR(Admit(static_cast<int64_t>(request.ByteSizeLong())));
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
  if (was_cut_off_) return Stalled();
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

grpc::Status ToGrpc(const absl::Status& status) {
  const auto code = static_cast<grpc::StatusCode>(status.code());
  const v1::Notice notice = NoticeOf(SendableMessage(status));
  const std::string message = PlainText(notice);
  if (!NamesAField(notice)) return {code, message};

  v1::ErrorStatus error;
  error.set_code(code);
  error.set_message(message);
  auto& detail = *error.add_details();
  detail.set_type_url(kNoticeTypeUrl);
  detail.set_value(notice.SerializeAsString());
  const std::string details = error.SerializeAsString();
  return {code, message, FitsInTrailers(message, details) ? details : ""};
}

}  // namespace rankbound::server
