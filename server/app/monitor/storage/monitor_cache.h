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
#include "server/app/monitor/storage/lagging_description.h"
#include "server/app/monitor/storage/monitor_clock.h"
#include "server/app/monitor/storage/monitor_memory.h"

namespace rankbound::server {

// The latest revision of a monitor that this process knows, with its description and the memory
// that they take. Reading it never waits for a change or for the store. Thread-safe.
class MonitorCache {
 public:
  MonitorCache(const Backend& backend, MonitorMemory& memory, MonitorClock& clock, std::string name)
      : backend_(backend),
        memory_(memory),
        clock_(clock),
        name_(std::move(name)),
        charge_(memory) {}

  // All three are null until something is loaded or published.
  std::shared_ptr<const MonitorState> State() const;
  // The latest, which may be of an earlier state.
  std::shared_ptr<const MonitorDescription> Description() const;
  // That description with the counts of the latest state.
  std::shared_ptr<const v1::Monitor> Snapshot() const;

  // Loads what has changed in the store, unless `stored` is known already. UNAVAILABLE if the
  // monitor there is of another lineage.
  absl::Status Reach(const MonitorVersion& stored);
  // Loads it all, unless it is in the first format: then it returns what is there to convert.
  absl::StatusOr<std::optional<StoredMonitor>> Load();

  // Does nothing if a later revision is known. `description` may be null, or of an earlier state.
  // `growth` has paid for what `state` adds.
  void Publish(std::shared_ptr<const MonitorState> state,
               std::shared_ptr<const MonitorDescription> description,
               MonitorMemory::Charge& growth);

  // Describes the latest state, while changes go on.
  void Describe();
  // The same, unless the description has all that is known at the time of the call.
  void DescribeIfLagging();

 private:
  void DescribeLatest() ABSL_EXCLUSIVE_LOCKS_REQUIRED(describe_mutex_);
  void Show(std::shared_ptr<const MonitorState> state,
            std::shared_ptr<const MonitorDescription> description)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(publish_mutex_);

  const Backend& backend_;
  MonitorMemory& memory_;
  MonitorClock& clock_;
  const std::string name_;

  // So that many callers do not load, or describe, one change each.
  Mutex load_mutex_;
  Mutex describe_mutex_;

  Mutex publish_mutex_;
  MonitorMemory::Charge charge_ ABSL_GUARDED_BY(publish_mutex_);

  mutable Mutex mutex_;
  std::shared_ptr<const MonitorState> state_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const MonitorDescription> description_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const v1::Monitor> snapshot_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CACHE_H_
