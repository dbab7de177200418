#include "server/app/call/stall_guard.h"

#include <algorithm>
#include <optional>

#include "core/base/mutex.h"

namespace rankbound::server {

using SteadyClock = std::chrono::steady_clock;

struct StallGuard::State {
  explicit State(std::function<void()> action) : cut_off(std::move(action)) {}

  Mutex mutex;
  std::optional<SteadyClock::time_point> deadline ABSL_GUARDED_BY(mutex);
  std::function<void()> cut_off ABSL_GUARDED_BY(mutex);
};

StallGuard::StallGuard(Sweeper& sweeper, Duration patience, std::function<void()> cut_off)
    : patience_(patience), state_(std::make_shared<State>(std::move(cut_off))) {
  sweeper.Add([state = state_] {
    const MutexLock lock(state->mutex);
    if (!state->cut_off) return false;
    if (!state->deadline || SteadyClock::now() < *state->deadline) return true;
    state->cut_off();
    return false;
  });
}

StallGuard::~StallGuard() {
  const MutexLock lock(state_->mutex);
  state_->cut_off = nullptr;
}

void StallGuard::StartWaiting() {
  const MutexLock lock(state_->mutex);
  state_->deadline = SteadyClock::now() + patience_;
}

void StallGuard::Received(size_t bytes) {
  const MutexLock lock(state_->mutex);
  if (!state_->deadline) return;
  const auto bought = std::chrono::microseconds(bytes * 1'000'000 / 4096);
  state_->deadline = std::min(*state_->deadline + bought, SteadyClock::now() + patience_);
}

void StallGuard::StopWaiting() {
  const MutexLock lock(state_->mutex);
  state_->deadline.reset();
}

}  // namespace rankbound::server
