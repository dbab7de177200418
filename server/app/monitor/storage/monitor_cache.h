#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CACHE_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CACHE_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/monitor/monitor_state.h"
#include "server/app/monitor/storage/monitor_memory.h"

namespace rankbound::server {

// The latest revision of a monitor that this process knows, with its description and the memory
// that they take. Reading it never waits for a change or for the store. Thread-safe.
class MonitorCache {
 public:
  MonitorCache(const Backend& backend, MonitorMemory& memory, std::string name)
      : backend_(backend), memory_(memory), name_(std::move(name)), charge_(memory) {}

  // Both are null until something is loaded or published.
  std::shared_ptr<const MonitorState> State() const;
  std::shared_ptr<const v1::Monitor> Snapshot() const;

  // Loads what has changed in the store, unless `stored` is known already. UNAVAILABLE if the
  // monitor there is of another lineage.
  absl::Status Reach(const MonitorVersion& stored, Micros now);
  // Loads it all, unless it is in the first format: then it returns what is there to convert.
  absl::StatusOr<std::optional<StoredMonitor>> Load(Micros now);

  // Does nothing if a later revision is known. `growth` has paid for what `state` adds.
  void Publish(MonitorState state, v1::Monitor described, MonitorMemory::Charge& growth);

 private:
  const Backend& backend_;
  MonitorMemory& memory_;
  const std::string name_;

  Mutex load_mutex_;  // So that many callers do not load one change each.

  mutable Mutex mutex_;
  std::shared_ptr<const MonitorState> state_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const v1::Monitor> snapshot_ ABSL_GUARDED_BY(mutex_);
  MonitorMemory::Charge charge_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CACHE_H_
