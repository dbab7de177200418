#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_REGISTRY_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_REGISTRY_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/monitor/storage/monitor_memory.h"

namespace rankbound::server {

class LiveMonitor;
struct ReferenceTable;

// Which monitors exist, kept in step with the store. One that cannot be loaded is set aside, and
// the others go on. Names are whole, such as "monitors/fraud". Thread-safe.
class MonitorRegistry {
 public:
  // With `announces`, monitors queue their changes of state for the webhook.
  MonitorRegistry(const Backend& backend, bool announces)
      : backend_(backend), announces_(announces), memory_(backend.memory) {}

  // Takes in every monitor that is new, changed or gone in the store.
  absl::Status Sync();

  // With all that any process has acknowledged.
  absl::StatusOr<std::shared_ptr<LiveMonitor>> Find(const std::string& name);
  // As of the last Sync, without asking the store. Null if it is unknown or set aside.
  std::shared_ptr<LiveMonitor> Known(const std::string& name);
  // Likewise, in order of name.
  std::vector<std::shared_ptr<LiveMonitor>> All();
  std::vector<v1::SetAsideMonitor> SetAside();

  // Returns the earlier monitor if `request_id` created one. `monitor` is as for MonitorState::New.
  absl::StatusOr<std::shared_ptr<LiveMonitor>> Create(const v1::Monitor& monitor,
                                                      const std::string& request_id,
                                                      const ReferenceTable& reference);
  absl::Status Delete(const std::string& name);

  const MonitorMemory& memory() const { return memory_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Entry {
    std::shared_ptr<LiveMonitor> monitor;  // Null if it was never loaded.
    absl::Status fault;                    // Why it is set aside.
    int64_t lineage = 0;
    Clock::time_point next_try;
  };

  absl::StatusOr<std::shared_ptr<LiveMonitor>> LookUp(const std::string& name)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(names_mutex_);
  std::optional<Entry> EntryOf(const std::string& name);
  void Forget(const std::string& name);

  const Backend& backend_;
  const bool announces_;
  MonitorMemory memory_;

  // Lets one call at a time add or remove a name. Held across the store, which `mutex_` never is.
  Mutex names_mutex_;
  Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_REGISTRY_H_
