#include "server/app/call/sweeper.h"

#include <chrono>

namespace rankbound::server {

Sweeper::~Sweeper() {
  std::jthread joined_on_return;
  const MutexLock lock(mutex_);
  stopped_ = true;
  joined_on_return.swap(thread_);
  woken_.notify_one();
}

void Sweeper::Add(Check check) {
  const MutexLock lock(mutex_);
  added_.push_back(std::move(check));
  if (!thread_.joinable()) thread_ = std::jthread([this] { Loop(); });
  woken_.notify_one();
}

void Sweeper::Loop() {
  for (std::list<Check> checks; AwaitSweep(checks);) {
    checks.remove_if([](const Check& check) { return !check(); });
  }
}

bool Sweeper::AwaitSweep(std::list<Check>& checks) {
  const MutexLock lock(mutex_);
  if (checks.empty()) {
    while (!stopped_ && added_.empty()) woken_.wait(mutex_);
  } else {
    const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    while (!stopped_ && woken_.wait_until(mutex_, next) != std::cv_status::timeout) continue;
  }
  checks.splice(checks.end(), added_);
  return !stopped_;
}

}  // namespace rankbound::server
