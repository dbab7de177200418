#ifndef RANKBOUND_CORE_BASE_WORK_H_
#define RANKBOUND_CORE_BASE_WORK_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"

namespace rankbound {

// The bytes that all requests and runs of a process may hold between them. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(int64_t limit) : limit_(limit) {}

  absl::Status Take(int64_t bytes, std::string_view purpose);
  void Return(int64_t bytes) { used_ -= bytes; }
  int64_t used() const { return used_; }
  int64_t limit() const { return limit_; }

 private:
  const int64_t limit_;
  std::atomic<int64_t> used_ = 0;
};

// One request or run, as the mathematics sees it: whether to go on, and how much memory it may
// take. Thread-safe. A default-constructed Work never stops and has no limit.
class Work {
 public:
  // Returns its bytes to the budget when destroyed.
  using Lease = std::shared_ptr<void>;

  Work() = default;
  // `interrupt` returns why to stop, or OK. `budget` must outlive this and its leases.
  Work(std::function<absl::Status()> interrupt, MemoryBudget& budget)
      : interrupt_(std::move(interrupt)), budget_(&budget) {}
  ~Work();

  // CANCELLED or DEADLINE_EXCEEDED once nobody waits for the result. It costs about a
  // microsecond: call it every few tens of milliseconds of computation.
  absl::Status Check();

  // Charges memory until the work ends. Call it before allocating anything that grows with the
  // input. `purpose` completes "... is needed for", such as "the sorted scores".
  absl::Status Reserve(int64_t bytes, std::string_view purpose);

  // Charges memory that is freed before the work ends.
  absl::StatusOr<Lease> Borrow(int64_t bytes, std::string_view purpose);

 private:
  Mutex mutex_;
  std::function<absl::Status()> interrupt_ ABSL_GUARDED_BY(mutex_);
  MemoryBudget* budget_ = nullptr;
  std::atomic<int64_t> reserved_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_WORK_H_
