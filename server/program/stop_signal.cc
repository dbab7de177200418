#include "server/program/stop_signal.h"

#include <semaphore.h>

#include <csignal>

namespace rankbound::server {
namespace {

// Blocking the signals would not do: OpenBLAS starts its threads before main.
sem_t stop_requested;

}  // namespace

absl::StatusOr<StopSignal> StopSignal::Install() {
  struct sigaction action = {};
  action.sa_handler = [](int) { sem_post(&stop_requested); };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  if (sem_init(&stop_requested, 0, 0) != 0 || sigaction(SIGTERM, &action, nullptr) != 0 ||
      sigaction(SIGINT, &action, nullptr) != 0) {
    return absl::InternalError("cannot install the signal handlers");
  }
  return StopSignal();
}

void StopSignal::Wait() const {
  while (sem_wait(&stop_requested) != 0) continue;
}

}  // namespace rankbound::server
