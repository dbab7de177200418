#include "client/cpp/calls.h"

#include <random>
#include <thread>

#include <chrono>
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "rankbound/v1/notice.pb.h"

namespace rankbound::client::internal {

namespace {

// A table from a pipe can be sent only once, so a replica that is plainly down is passed over
// first.
void FindAReplicaThatAnswers(Connection::Replicas& replicas,
                             std::chrono::system_clock::time_point deadline) {
  const size_t first = replicas.current;
  for (size_t step = 0; step < replicas.channels.size(); ++step) {
    const size_t place = (first + step) % replicas.channels.size();
    grpc::Channel& channel = *replicas.channels[place];
    grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    while (state < GRPC_CHANNEL_READY && channel.WaitForStateChange(state, deadline)) {
      state = channel.GetState(/*try_to_connect=*/true);
    }
    if (state != GRPC_CHANNEL_READY) continue;
    replicas.current = place;
    return;
  }
}

}  // namespace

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
  if (!connection.fault.ok()) return connection.fault;
  const CallOptions& options = connection.options;
  auto timeout = options.timeout;
  if (!timeout.has_value() && length == Length::kShort) timeout = std::chrono::minutes(1);
  const auto deadline = timeout.has_value() ? Clock::now() + *timeout : Clock::time_point::max();

  std::chrono::milliseconds pause(200);
  Connection::Replicas* const replicas = connection.replicas.get();
  const int addresses = replicas == nullptr ? 1 : static_cast<int>(replicas->channels.size());
  for (int tries = 1;; ++tries) {
    grpc::ClientContext context;
    context.set_deadline(deadline);
    if (!options.token.empty()) context.AddMetadata("authorization", "Bearer " + options.token);
    if (replicas != nullptr) FindAReplicaThatAnswers(*replicas, deadline);
    size_t tried = replicas == nullptr ? 0 : replicas->current.load();
    absl::Status status = attempt(context);
    if (!absl::IsUnavailable(status)) return status;
    // Unless another thread has moved on already.
    if (replicas != nullptr)
      replicas->current.compare_exchange_strong(tried, (tried + 1) % addresses);
    if (tries / addresses >= options.attempts || Clock::now() + pause >= deadline || !restart())
      return status;
    if (tries % addresses != 0) continue;
    const auto next_try = Clock::now() + pause;
    // A channel only reconnects while a thread waits on it.
    connection.CurrentChannel()->WaitForConnected(next_try);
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
