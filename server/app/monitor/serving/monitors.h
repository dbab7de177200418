#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_MONITORS_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_MONITORS_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"
#include "server/app/monitor/storage/monitor_registry.h"
#include "server/app/monitor/storage/monitor_upkeep.h"
#include "server/app/monitor/storage/webhook.h"

namespace rankbound::server {

// The use cases of MonitorService. Thread-safe.
class Monitors {
 public:
  // `webhook` may be empty.
  Monitors(const Backend& backend, Webhook webhook)
      : backend_(backend), webhook_(std::move(webhook)), registry_(backend, webhook_ != nullptr) {}

  // Loads the stored monitors. Call it once, before the rest.
  absl::Status Recover();

  absl::StatusOr<v1::Monitor> Create(const v1::CreateMonitorRequest& request, Work& work);
  absl::StatusOr<v1::UpdateMonitorResponse> Update(const v1::UpdateMonitorRequest& request);
  absl::StatusOr<v1::Monitor> Get(const v1::GetMonitorRequest& request);
  absl::StatusOr<v1::ListMonitorsResponse> List(const v1::ListMonitorsRequest& request, Work& work);
  absl::Status Delete(const v1::DeleteMonitorRequest& request);
  absl::StatusOr<v1::AppendResponse> Append(RequestStream<v1::AppendRequest>& requests, Work& work);
  absl::Status AppendLive(RequestStream<v1::AppendRequest>& requests,
                          ResponseSink<v1::AppendResponse> send, Work& work);
  absl::StatusOr<v1::Monitor> AcknowledgeAlarm(const v1::AcknowledgeAlarmRequest& request);
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(const v1::ListReadingsRequest& request,
                                                        Work& work);

  // For watches and scrapes, which do not ask the store. Another replica's change takes a fifth of
  // a second to show. Null for a monitor that is unknown here, or set aside.
  std::shared_ptr<const v1::Monitor> Snapshot(const std::string& name);
  // In order of name.
  std::vector<std::shared_ptr<const v1::Monitor>> Snapshots();
  MonitorRegistry& registry() { return registry_; }

  // What a thread does five times a second; see MonitorUpkeep.
  void Tick() { upkeep_->Tick(); }

 private:
  absl::StatusOr<std::shared_ptr<LiveMonitor>> Find(std::string_view name_or_id);

  const Backend& backend_;
  const Webhook webhook_;
  MonitorRegistry registry_;
  std::optional<MonitorUpkeep> upkeep_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_MONITORS_H_
