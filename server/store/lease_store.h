#ifndef RANKBOUND_SERVER_STORE_LEASE_STORE_H_
#define RANKBOUND_SERVER_STORE_LEASE_STORE_H_

#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace rankbound::server {

// One of 2^62 numbers, so that processes need not agree on who takes which.
inline int64_t RandomPositiveId() {
  std::random_device device;
  return std::uniform_int_distribution<int64_t>(1, int64_t{1} << 62)(device);
}

// Tells which of the processes that share a store are alive, and gives each task to one of them. A
// process is alive while it renews its lease. One that is only frozen may wake up and carry on, so
// what a task writes must be guarded by the store too. Thread-safe.
class LeaseStore {
 public:
  virtual ~LeaseStore() = default;

  // This process's number, which is positive and random.
  virtual int64_t process() const = 0;
  // Call it every second or so. UNAVAILABLE unless the store can serve this process.
  virtual absl::Status Renew() = 0;
  virtual absl::StatusOr<std::vector<int64_t>> LivingProcesses() = 0;

  // Whether the task is now this process's. It is unless a living one holds it.
  virtual absl::StatusOr<bool> Claim(std::string_view task) = 0;
  // Does nothing to another's task.
  virtual absl::Status Release(std::string_view task) = 0;
};

// For a store that one process at a time can open: whoever had it before is gone.
class SoleOwner final : public LeaseStore {
 public:
  int64_t process() const override { return process_; }
  absl::Status Renew() override { return absl::OkStatus(); }
  absl::StatusOr<std::vector<int64_t>> LivingProcesses() override { return std::vector{process_}; }
  absl::StatusOr<bool> Claim(std::string_view /*task*/) override { return true; }
  absl::Status Release(std::string_view /*task*/) override { return absl::OkStatus(); }

 private:
  const int64_t process_ = RandomPositiveId();
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_LEASE_STORE_H_
