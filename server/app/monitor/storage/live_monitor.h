#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_LIVE_MONITOR_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_LIVE_MONITOR_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "core/base/mutex.h"
#include "server/app/monitor/intake/batch.h"
#include "server/app/monitor/storage/monitor_cache.h"
#include "server/app/monitor/window_figures.h"
#include "server/store/store.h"

namespace rankbound::server {

// One monitor, kept in step with the store. Changes take turns, and callers only ever see what is
// on disk. Whatever only reads takes the latest revision and holds no change up. Thread-safe.
class LiveMonitor {
 public:
  // Stores `fresh` if there is one, and otherwise loads the monitor of that name. With `announces`,
  // changes of state are queued for the webhook.
  static absl::StatusOr<std::shared_ptr<LiveMonitor>> Open(
      const Backend& backend, MonitorMemory& memory, std::string name, bool announces,
      std::optional<MonitorState> fresh = std::nullopt);

  MonitorVersion version() const { return State()->version(); }
  // Takes in what other processes have stored, up to at least that version.
  absl::Status Reach(const MonitorVersion& stored);

  std::shared_ptr<const v1::Monitor> Snapshot() const { return cache_.Snapshot(); }
  bool WasCreatedBy(const std::string& request_id) const;
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(const v1::ListReadingsRequest& request,
                                                        Work& work) const;

  absl::StatusOr<v1::AppendResponse> Append(RequestStream<v1::AppendRequest>& requests, Work& work);
  absl::StatusOr<v1::UpdateMonitorResponse> Update(const v1::UpdateMonitorRequest& request);
  absl::Status Acknowledge(const v1::AcknowledgeAlarmRequest& request);

  // Does what the clock calls for, if anything: closes windows, ends waits and applies the
  // retention.
  absl::Status Tick();
  // Works out the figures of some windows that lag, while appends go on.
  absl::Status CatchUp(Work& work);

  // The oldest message that the webhook has not taken.
  std::optional<v1::MonitorAnnouncement> NextAnnouncement() const;
  absl::Status MarkDelivered(const std::string& id);

 private:
  using Edit = absl::FunctionRef<absl::Status(Micros now, MonitorState&, MonitorChange&)>;

  LiveMonitor(const Backend& backend, MonitorMemory& memory, std::string name, bool announces)
      : backend_(backend),
        store_(backend.store.monitors()),
        memory_(memory),
        name_(std::move(name)),
        announces_(announces) {}

  Micros Now() const { return absl::ToUnixMicros(backend_.now()); }
  std::shared_ptr<const MonitorState> State() const { return cache_.State(); }

  absl::Status Load() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status ReachTheStore();
  // Edits a copy of the state, and stores and publishes it. A failure leaves no trace.
  absl::Status Change(Edit edit, bool waits = true) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // `before` is null for a monitor that is new, or newly converted.
  absl::Status Commit(const MonitorState* before, MonitorState state, MonitorChange change,
                      Micros now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Rows that seem lost may only have been dropped by a revision after the one that was `read`.
  absl::Status Diagnose(const absl::Status& failure, const MonitorState& read);

  const Backend& backend_;
  MonitorStore& store_;
  MonitorMemory& memory_;
  const std::string name_;
  const bool announces_;
  MonitorCache cache_{backend_, memory_, name_};

  Mutex mutex_;
  FigureAllowance allowance_ ABSL_GUARDED_BY(mutex_);
  std::atomic<Micros> next_due_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_LIVE_MONITOR_H_
