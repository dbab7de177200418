#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_APPEND_QUEUE_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_APPEND_QUEUE_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "core/base/work.h"
#include "server/app/monitor/intake/batch.h"
#include "server/app/monitor/intake/intake.h"

namespace rankbound::server {

// Batches share a commit up to this many rows. Larger ones would gain little by it.
inline constexpr int64_t kMostRowsAGroup = 1000;

// A batch on its way to the store, and what became of it.
struct QueuedAppend {
  Batch& batch;
  Work& work;
  absl::StatusOr<IntakeOutcome> outcome = IntakeOutcome();
  std::shared_ptr<const v1::Monitor> monitor;
  bool is_figuring = false;  // Its figures were postponed, even if its commit then failed.
};

// Lets the appends that come during one commit share the next. One of their callers does the work
// for all, in the order in which they came. Thread-safe.
class AppendQueue {
 public:
  using Group = std::span<QueuedAppend* const>;
  // Gives the first of the group their outcomes, and returns how many, at least one. It must not
  // throw.
  using Settle = absl::FunctionRef<size_t(Group)>;

  // Returns once some caller's `settle` has dealt with `append`.
  void Await(QueuedAppend& append, Settle settle);

 private:
  struct Waiter {
    QueuedAppend& append;
    bool is_settled = false;
    // Shared, so that it can be woken after the lock is let go.
    std::shared_ptr<std::condition_variable_any> wake =
        std::make_shared<std::condition_variable_any>();
  };

  Mutex mutex_;
  // The first does the work.
  std::deque<Waiter*> waiters_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_APPEND_QUEUE_H_
