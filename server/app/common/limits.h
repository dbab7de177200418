#ifndef RANKBOUND_SERVER_APP_COMMON_LIMITS_H_
#define RANKBOUND_SERVER_APP_COMMON_LIMITS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/table/limits.h"

namespace rankbound::server {

// What the server admits. Each has a flag of the same name; see docs/deployment.md.
struct Limits {
  TableLimits table;
  int64_t max_upload_bytes = int64_t{8} << 30;
  int64_t max_segments = 1000;
  int64_t max_monitors = 1000;
  int64_t max_monitor_segments = 50;
  int64_t max_pending_labels = 1'000'000'000;
  int64_t max_remembered_ids = 1'000'000'000;
  int64_t max_running_runs = 2;
  int64_t max_queued_runs = 64;
  int64_t max_connections = 256;
  int64_t idle_timeout_seconds = 60;
  int64_t memory_budget = DefaultMemoryBudget();
  int64_t threads = 0;  // 0 for no limit.

  // RESOURCE_EXHAUSTED if one call has sent more than max_upload_bytes.
  absl::Status CheckUpload(int64_t bytes) const;

  // Three quarters of the machine's memory, or of the container's where that is less.
  static int64_t DefaultMemoryBudget();
  // The machine's cores, or the container's quota where that is less.
  static int64_t DefaultThreads();
};

// What the process's control group and those above it allow, as in a container or a systemd unit.
struct ContainerLimits {
  // `root` is prefixed to /proc and /sys.
  static ContainerLimits Read(const std::string& root = "");

  std::optional<int64_t> memory_bytes;
  std::optional<int64_t> cores;  // Rounded up.
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_LIMITS_H_
