#ifndef RANKBOUND_SERVER_JOBS_JOB_RUNNER_H_
#define RANKBOUND_SERVER_JOBS_JOB_RUNNER_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "core/base/work.h"

namespace rankbound::server {

// Runs long jobs on a few threads of its own, first come first served. Thread-safe.
class JobRunner {
 public:
  // Every accepted job is called exactly once, so that it can record how it ended. One that was
  // stopped before its turn finds that Work::Check already fails: with CANCELLED after Cancel, and
  // with ABORTED after Stop.
  using Job = std::function<void(Work&)>;

  JobRunner(size_t max_running, size_t max_queued, MemoryBudget& memory)
      : max_running_(max_running), max_queued_(max_queued), memory_(memory) {}
  ~JobRunner() { Stop(); }

  // RESOURCE_EXHAUSTED when the queue is full; UNAVAILABLE after Stop.
  absl::Status Submit(std::string name, Job job);
  // A waiting job is called at once, on this thread. An unknown name is ignored.
  void Cancel(std::string_view name);
  // Stops every job and waits for them.
  void Stop();

 private:
  struct Entry {
    std::string name;
    Job job;
    absl::Status stop_reason;
  };

  void Loop();
  void Call(Entry& entry);

  const size_t max_running_;
  const size_t max_queued_;
  MemoryBudget& memory_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> waiting_;
  std::list<Entry> running_;
  bool stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_JOBS_JOB_RUNNER_H_
