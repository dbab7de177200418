#include "server/app/monitor/storage/append_queue.h"

#include <vector>

namespace rankbound::server {

void AppendQueue::Await(QueuedAppend& append, Settle settle) {
  Waiter own = {append};
  std::vector<QueuedAppend*> group;
  {
    const MutexLock lock(mutex_);
    waiters_.push_back(&own);
    while (!own.is_settled && waiters_.front() != &own) own.wake->wait(mutex_);
    if (own.is_settled) return;
    int64_t rows = 0;
    for (const Waiter* waiter : waiters_) {
      rows += std::ssize(waiter->append.batch.rows);
      if (rows > kMostRowsAGroup && !group.empty()) break;
      group.push_back(&waiter->append);
    }
  }
  const size_t settled = settle(group);
  std::vector<std::shared_ptr<std::condition_variable_any>> to_wake;
  {
    const MutexLock lock(mutex_);
    for (size_t at = 0; at < settled; ++at) {
      waiters_.front()->is_settled = true;
      to_wake.push_back(waiters_.front()->wake);
      waiters_.pop_front();
    }
    // The next group starts before these go back to their callers.
    if (!waiters_.empty()) to_wake.front() = waiters_.front()->wake;
  }
  for (const auto& wake : to_wake) wake->notify_one();
}

}  // namespace rankbound::server
