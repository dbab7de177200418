#include "server/app/call/sweeper.h"

#include <chrono>

namespace rankbound::server {

Sweeper::~Sweeper() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  woken_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Sweeper::Add(Check check) {
  const std::lock_guard lock(mutex_);
  added_.push_back(std::move(check));
  if (!thread_.joinable()) thread_ = std::thread([this] { Loop(); });
  woken_.notify_one();
}

void Sweeper::Loop() {
  std::list<Check> checks;
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    checks.splice(checks.end(), added_);
    lock.unlock();
    checks.remove_if([](const Check& check) { return !check(); });
    lock.lock();
    if (checks.empty()) {
      woken_.wait(lock, [&] { return stopped_ || !added_.empty(); });
    } else {
      woken_.wait_for(lock, std::chrono::milliseconds(50), [&] { return stopped_; });
    }
  }
}

}  // namespace rankbound::server
