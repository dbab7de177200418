#include "server/jobs/job_runner.h"

#include <algorithm>

#include "core/base/status.h"

namespace rankbound::server {

absl::Status JobRunner::Submit(std::string name, Job job) {
  const std::lock_guard lock(mutex_);
  if (stopped_) return absl::UnavailableError("the server is shutting down");
  if (waiting_.size() + running_.size() >= max_running_ + max_queued_) {
    return ResourceExhausted(
        "the queue of {} waiting runs is full (the server's --max-queued-runs); try again when one "
        "has finished",
        max_queued_);
  }
  waiting_.push_back({.name = std::move(name), .job = std::move(job)});
  if (threads_.size() < max_running_) threads_.emplace_back([this] { Loop(); });
  changed_.notify_one();
  return absl::OkStatus();
}

void JobRunner::Cancel(std::string_view name) {
  const absl::Status reason = absl::CancelledError("the run was cancelled");
  const auto is_named = [&](const Entry& entry) { return entry.name == name; };
  std::unique_lock lock(mutex_);
  if (auto entry = std::find_if(running_.begin(), running_.end(), is_named);
      entry != running_.end()) {
    entry->stop_reason = reason;
  } else if (entry = std::find_if(waiting_.begin(), waiting_.end(), is_named);
             entry != waiting_.end()) {
    Entry taken = {.job = std::move(entry->job), .stop_reason = reason};
    waiting_.erase(entry);
    lock.unlock();
    Call(taken);
  }
}

void JobRunner::Stop() {
  std::vector<std::jthread> joined_on_return;
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (auto* entries : {&waiting_, &running_}) {
    for (Entry& entry : *entries) {
      entry.stop_reason =
          absl::AbortedError("the server stopped before the run finished; start the run again");
    }
  }
  joined_on_return.swap(threads_);
  changed_.notify_all();
}

void JobRunner::Loop() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopped_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const auto entry = waiting_.begin();
    running_.splice(running_.end(), waiting_, entry);
    lock.unlock();
    Call(*entry);
    lock.lock();
    running_.erase(entry);
  }
}

void JobRunner::Call(Entry& entry) {
  Work work(
      [&] {
        const std::lock_guard lock(mutex_);
        return entry.stop_reason;
      },
      memory_);
  entry.job(work);
  entry.job = nullptr;
}

}  // namespace rankbound::server
