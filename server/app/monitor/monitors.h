#ifndef RANKBOUND_SERVER_APP_MONITOR_MONITORS_H_
#define RANKBOUND_SERVER_APP_MONITOR_MONITORS_H_

#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "core/base/work.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"
#include "server/app/monitor/webhook.h"

namespace rankbound::server {

class LiveMonitor;

// The use cases of MonitorService. Thread-safe.
class Monitors {
 public:
  // `webhook` may be empty.
  Monitors(const Backend& backend, Webhook webhook)
      : backend_(backend), webhook_(std::move(webhook)) {}

  // Loads the stored monitors. Call it once, before the rest.
  absl::Status Recover();

  absl::StatusOr<v1::Monitor> Create(const v1::CreateMonitorRequest& request);
  absl::StatusOr<v1::UpdateMonitorResponse> Update(const v1::UpdateMonitorRequest& request);
  absl::StatusOr<v1::Monitor> Get(const v1::GetMonitorRequest& request);
  absl::StatusOr<v1::ListMonitorsResponse> List(const v1::ListMonitorsRequest& request);
  absl::Status Delete(const v1::DeleteMonitorRequest& request);
  absl::StatusOr<v1::AppendResponse> Append(RequestStream<v1::AppendRequest>& requests, Work& work);
  absl::Status AppendLive(RequestStream<v1::AppendRequest>& requests,
                          ResponseSink<v1::AppendResponse> send, Work& work);
  absl::StatusOr<v1::Monitor> AcknowledgeAlarm(const v1::AcknowledgeAlarmRequest& request);
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(const v1::ListReadingsRequest& request);

  // Every monitor as it stands, in order of name.
  std::vector<std::shared_ptr<const v1::Monitor>> Snapshots();

  // Closes windows, ends waits and applies the retention. A thread does so five times a second.
  void Tick();

 private:
  absl::StatusOr<std::shared_ptr<LiveMonitor>> Find(std::string_view name_or_id);
  std::vector<std::shared_ptr<LiveMonitor>> All();
  // The loops of the other two threads.
  void CatchUpWithFigures(const std::stop_token& stop);
  void DeliverAnnouncements(const std::stop_token& stop);
  void Insert(const std::string& name, std::shared_ptr<LiveMonitor> monitor)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(create_mutex_);

  const Backend& backend_;
  const Webhook webhook_;
  // Lets one call at a time add or remove a name. Held across the store, which `mutex_` never is.
  Mutex create_mutex_;
  Mutex mutex_;
  std::map<std::string, std::shared_ptr<LiveMonitor>> monitors_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_MONITORS_H_
