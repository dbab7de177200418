#ifndef RANKBOUND_SERVER_APP_CALL_STALL_GUARD_H_
#define RANKBOUND_SERVER_APP_CALL_STALL_GUARD_H_

#include <chrono>
#include <functional>
#include <memory>

#include "server/app/call/sweeper.h"

namespace rankbound::server {

// Cuts off a peer that keeps the server waiting. Thread-safe.
class StallGuard {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // `cut_off` is called at most once, on the sweeper's thread, and never after this is destroyed.
  StallGuard(Sweeper& sweeper, Duration patience, std::function<void()> cut_off);
  StallGuard(const StallGuard&) = delete;
  StallGuard& operator=(const StallGuard&) = delete;
  ~StallGuard();

  void StartWaiting();
  // Bytes buy time at 4 KiB a second, up to the full patience, so that a trickle is cut off too.
  void Received(size_t bytes);
  void StopWaiting();

 private:
  struct State;

  const Duration patience_;
  std::shared_ptr<State> state_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALL_STALL_GUARD_H_
