#ifndef RANKBOUND_SERVER_APP_MONITOR_LIVE_MONITOR_H_
#define RANKBOUND_SERVER_APP_MONITOR_LIVE_MONITOR_H_

#include <atomic>
#include <memory>
#include <string>

#include "core/base/mutex.h"
#include "server/app/monitor/monitor_state.h"
#include "server/store/store.h"

namespace rankbound::server {

// One monitor, kept in step with the store. Callers only ever see what is on disk. Thread-safe.
class LiveMonitor {
 public:
  // Stores `state` if there is one, and otherwise loads the monitor of that name.
  static absl::StatusOr<std::shared_ptr<LiveMonitor>> Open(
      const Backend& backend, std::string name, std::unique_ptr<MonitorState> state = nullptr);
  ~LiveMonitor();

  // Never waits for an append.
  std::shared_ptr<const v1::Monitor> Snapshot() const;
  bool WasCreatedBy(const std::string& request_id) const { return request_id == request_id_; }

  absl::StatusOr<v1::AppendResponse> Append(Batch batch, Work& work);
  absl::Status Acknowledge(const v1::AcknowledgeAlarmRequest& request);
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(const v1::ListReadingsRequest& request);
  // Lets in the rows whose wait has run out, if there are any.
  absl::Status Tick();
  absl::Status Delete();

 private:
  LiveMonitor(const Backend& backend, std::string name)
      : backend_(backend), store_(backend.store.monitors()), name_(std::move(name)) {}

  Micros Now() const { return absl::ToUnixMicros(backend_.now()); }
  absl::Status EnsureLoaded() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Advances and stores the state. If that fails, the state is dropped.
  absl::Status Commit(Micros now, MonitorChange change = {}) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Publish() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Backend& backend_;
  MonitorStore& store_;
  const std::string name_;
  std::string request_id_;

  Mutex mutex_;
  std::unique_ptr<MonitorState> state_ ABSL_GUARDED_BY(mutex_);
  bool deleted_ ABSL_GUARDED_BY(mutex_) = false;
  int64_t charged_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<Micros> next_due_ = 0;

  mutable Mutex snapshot_mutex_;
  std::shared_ptr<const v1::Monitor> snapshot_ ABSL_GUARDED_BY(snapshot_mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_LIVE_MONITOR_H_
