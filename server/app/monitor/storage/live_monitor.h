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
#include "server/app/monitor/storage/append_queue.h"
#include "server/app/monitor/storage/monitor_cache.h"
#include "server/app/monitor/storage/monitor_clock.h"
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

  // Its counts are up to date. The rest may lag by a moment if the monitor is large.
  std::shared_ptr<const v1::Monitor> Snapshot() const { return cache_.Snapshot(); }
  // A snapshot whose alarms and figures know all that was acknowledged before the call.
  std::shared_ptr<const v1::Monitor> Describe();
  bool WasCreatedBy(const std::string& request_id) const;
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(const v1::ListReadingsRequest& request,
                                                        Work& work) const;

  // Appends that wait share one commit. Each is answered once that is on disk, and fails alone. A
  // large one has the turn only to join its rows and store them.
  absl::StatusOr<v1::AppendResponse> Append(RequestStream<v1::AppendRequest>& requests, Work& work);
  absl::StatusOr<v1::UpdateMonitorResponse> Update(const v1::UpdateMonitorRequest& request);
  absl::Status Acknowledge(const v1::AcknowledgeAlarmRequest& request);

  // Does what the clock calls for, if anything: closes windows, ends waits and applies the
  // retention. It is quick, and so leaves the describing of a large monitor to Review().
  absl::Status Tick();
  // Describes a large monitor afresh if rows or the clock call for it, while appends go on.
  absl::Status Review();
  // Whether figures lag, and no append of this process is about to bring them.
  bool NeedsCatchingUp() const {
    return Snapshot()->lagging_window_count() > 0 && figuring_appends_ == 0;
  }
  // Works out the figures of some windows that lag, while appends go on.
  absl::Status CatchUp(Work& work);

  // The oldest message that the webhook has not taken.
  std::optional<v1::MonitorAnnouncement> NextAnnouncement() const;
  // Takes the message `settled_id` out of the outbox, if it is the oldest, and keeps why the last
  // post failed, or that it did not.
  absl::Status NoteDelivery(const std::string& settled_id, const std::string& failure);

 private:
  using Edit = absl::FunctionRef<absl::Status(Micros now, MonitorState&, MonitorChange&)>;

  // How a change goes about describing the monitor, and taking its turn.
  struct Manner {
    bool always_describes = false;
    // For the thread that ticks all monitors: it waits for no other replica, and describes only
    // what is cheap.
    bool is_tick = false;
  };

  LiveMonitor(const Backend& backend, MonitorMemory& memory, std::string name, bool announces)
      : backend_(backend),
        store_(backend.store.monitors()),
        memory_(memory),
        name_(std::move(name)),
        announces_(announces) {}

  MonitorTime Time() const { return clock_.Read(State().get()); }
  std::shared_ptr<const MonitorState> State() const { return cache_.State(); }
  // As batches see it.
  Backend BackendOn(Store& store) const;
  // Whether the description no longer holds at that time.
  bool IsDue(const MonitorTime& time) const;
  bool RestsAfterAFailure() const;

  absl::Status Load() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status ReachTheStore();
  // As AppendQueue::Settle.
  size_t Settle(AppendQueue::Group group);
  // Takes in the first of the group, and shortens it to those.
  absl::Status TakeInGroup(AppendQueue::Group& group, Micros now, FigureAllowance& allowance,
                           MonitorState& state, MonitorChange& change);
  // Works them out while other appends go on, and stores them. What fails is left to CatchUp().
  void FinishFigures(PostponedFigures postponed, Work& work);
  // Edits a copy of the state, and stores and publishes it. A failure leaves no trace.
  absl::Status Change(Edit edit, Manner manner) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool AffordsToDescribe(const MonitorState& state, const MonitorChange& change)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // `before` is null for a monitor that is new, or newly converted. Unless it `describes` the
  // monitor, it acts on the description that was last made apart, if none has.
  absl::Status Commit(const MonitorState* before, MonitorState state, MonitorChange change,
                      MonitorTime time, bool describes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Remembers its alarms in `state`, and queues what is news. Returns when it will no longer hold.
  Micros ActOn(v1::Monitor& described, const MonitorState& of, Micros time,
               MonitorState& state) const;
  // Rows that seem lost may only have been dropped by a revision after the one that was `read`.
  absl::Status Diagnose(const absl::Status& failure, const MonitorState& read);

  const Backend& backend_;
  MonitorStore& store_;
  MonitorMemory& memory_;
  const std::string name_;
  const bool announces_;
  mutable MonitorClock clock_{backend_};
  MonitorCache cache_{backend_, memory_, clock_, name_};
  AppendQueue appends_;

  Mutex mutex_;
  FigureAllowance allowance_ ABSL_GUARDED_BY(mutex_);
  FigureAllowance describing_allowance_ ABSL_GUARDED_BY(mutex_);
  std::atomic<int> figuring_appends_ = 0;
  std::atomic<Micros> next_due_ = 0;
  std::atomic<Micros> next_expiry_ = 0;  // In trusted time.
  std::atomic<Micros> next_try_ = 0;     // By the steady clock.
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_LIVE_MONITOR_H_
