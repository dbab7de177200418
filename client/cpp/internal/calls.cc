#include "client/cpp/internal/calls.h"

#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound::client::internal {

absl::Status FromGrpc(const grpc::Status& status) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  if (v1::ErrorStatus error; !status.ok() && error.ParseFromString(status.error_details())) {
    for (const auto& detail : error.details()) {
      result.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return result;
}

absl::Status Retry(const Connection& connection, Length length,
                   absl::FunctionRef<absl::Status(grpc::ClientContext&)> attempt,
                   absl::FunctionRef<bool()> restart) {
  using Clock = std::chrono::system_clock;
  const CallOptions& options = connection.options;
  auto timeout = options.timeout;
  if (!timeout.has_value() && length == Length::kShort) timeout = std::chrono::minutes(1);
  const auto deadline = timeout.has_value() ? Clock::now() + *timeout : Clock::time_point::max();

  std::chrono::milliseconds pause(200);
  for (int tries = 1;; ++tries) {
    grpc::ClientContext context;
    context.set_deadline(deadline);
    if (!options.token.empty()) context.AddMetadata("authorization", "Bearer " + options.token);
    absl::Status status = attempt(context);
    if (!absl::IsUnavailable(status) || tries >= options.attempts ||
        Clock::now() + pause >= deadline || !restart()) {
      return status;
    }
    const auto next_try = Clock::now() + pause;
    // A channel only reconnects while a thread waits on it.
    connection.channel->WaitForConnected(next_try);
    std::this_thread::sleep_until(next_try);
    pause = std::min(2 * pause, std::chrono::milliseconds(5000));
  }
}

std::string NewRequestId() {
  std::random_device device;
  std::string id;
  for (int word = 0; word < 4; ++word) absl::StrAppend(&id, absl::Hex(device(), absl::kZeroPad8));
  return id;
}

}  // namespace rankbound::client::internal
