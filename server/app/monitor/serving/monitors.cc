#include "server/app/monitor/serving/monitors.h"

#include <chrono>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "proto/text/notice_text.h"
#include "server/app/common/conversions.h"
#include "server/app/common/names.h"
#include "server/app/common/paging.h"
#include "server/app/monitor/intake/reference.h"
#include "server/app/monitor/serving/controls.h"
#include "server/app/monitor/storage/live_monitor.h"
#include "server/report/notices.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kMonitorCollection = "monitors";

}  // namespace

absl::Status Monitors::Recover() {
  RB_RETURN_IF_ERROR(registry_.Sync());
  upkeep_.emplace(backend_, registry_, webhook_);
  return absl::OkStatus();
}

absl::StatusOr<v1::Monitor> Monitors::Create(const v1::CreateMonitorRequest& request, Work& work) {
  RB_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  v1::Monitor monitor;
  RB_ASSIGN_OR_RETURN(const std::string name,
                      ResourceName(kMonitorCollection, request.monitor_id()));
  v1::MonitorSettings settings = request.settings();
  if (!request.floor_model().empty()) {
    RB_ASSIGN_OR_RETURN(const double floor,
                        FloorOfModel(request.floor_model(), settings.has_floor(), backend_));
    settings.set_floor(floor);
  }
  RB_ASSIGN_OR_RETURN(*monitor.mutable_settings(), CompleteSettings(settings, backend_.limits));
  monitor.set_name(name);
  *monitor.mutable_create_time() = ToProto(backend_.now());

  RB_ASSIGN_OR_RETURN(const ReferenceTable reference,
                      ReadReference(request, monitor.settings(), backend_, work));
  RB_ASSIGN_OR_RETURN(const auto live, registry_.Create(monitor, request.request_id(), reference));
  v1::Monitor created = *live->Snapshot();
  for (const std::string& warning : reference.warnings)
    created.add_notes(PlainText(NoticeOf(warning)));
  return created;
}

absl::StatusOr<v1::UpdateMonitorResponse> Monitors::Update(
    const v1::UpdateMonitorRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return monitor->Update(request);
}

absl::StatusOr<v1::Monitor> Monitors::Get(const v1::GetMonitorRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return *monitor->Describe();
}

absl::StatusOr<v1::ListMonitorsResponse> Monitors::List(const v1::ListMonitorsRequest& request,
                                                        Work& work) {
  RB_RETURN_IF_ERROR(backend_.store.CheckStateful());
  RB_ASSIGN_OR_RETURN(PageBudget page, PageBudget::For(kMonitorCollection, request.page_size(),
                                                       request.page_token()));
  if (backend_.store.is_shared()) RB_RETURN_IF_ERROR(registry_.Sync());
  v1::ListMonitorsResponse response;
  if (request.page_token().empty()) {
    for (v1::SetAsideMonitor& each : registry_.SetAside())
      *response.add_set_aside() = std::move(each);
  }
  PageMemory memory(work);
  for (const auto& monitor : Snapshots()) {
    if (monitor->name() <= request.page_token()) continue;
    const size_t bytes = monitor->ByteSizeLong();
    if (!page.Take(bytes)) {
      response.set_next_page_token(response.monitors().rbegin()->name());
      break;
    }
    RB_RETURN_IF_ERROR(memory.Add(bytes));
    *response.add_monitors() = *monitor;
  }
  return response;
}

absl::Status Monitors::Delete(const v1::DeleteMonitorRequest& request) {
  RB_RETURN_IF_ERROR(backend_.store.CheckStateful());
  RB_ASSIGN_OR_RETURN(const std::string name, ResourceName(kMonitorCollection, request.name()));
  RB_RETURN_IF_ERROR(registry_.Delete(name));
  // Housekeeping frees the rest of a large one's room.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  backend_.store.monitors()
      .RemoveDeleted([&] { return std::chrono::steady_clock::now() < deadline; })
      .IgnoreError();
  return absl::OkStatus();
}

absl::StatusOr<v1::AppendResponse> Monitors::Append(RequestStream<v1::AppendRequest>& requests,
                                                    Work& work) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(requests.first().name()));
  return monitor->Append(requests, work);
}

absl::Status Monitors::AppendLive(RequestStream<v1::AppendRequest>& requests,
                                  ResponseSink<v1::AppendResponse> send, Work& work) {
  return requests.ForEach([&](const v1::AppendRequest& request) {
    RB_ASSIGN_OR_RETURN(const auto monitor,
                        Find(request.name().empty() ? requests.first().name() : request.name()));
    // Each batch gives its memory back before the next.
    Work batch_work([&] { return work.Check(); }, backend_.memory);
    RequestStream one(request);
    RB_ASSIGN_OR_RETURN(const auto response, monitor->Append(one, batch_work));
    return send(response);
  });
}

absl::StatusOr<v1::Monitor> Monitors::AcknowledgeAlarm(const v1::AcknowledgeAlarmRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  RB_RETURN_IF_ERROR(monitor->Acknowledge(request));
  return *monitor->Snapshot();
}

absl::StatusOr<v1::ListReadingsResponse> Monitors::ListReadings(
    const v1::ListReadingsRequest& request, Work& work) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return monitor->ListReadings(request, work);
}

std::shared_ptr<const v1::Monitor> Monitors::Snapshot(const std::string& name) {
  const auto monitor = registry_.Known(ResourceName(kMonitorCollection, name).value_or(""));
  return monitor == nullptr ? nullptr : monitor->Snapshot();
}

std::vector<std::shared_ptr<const v1::Monitor>> Monitors::Snapshots() {
  std::vector<std::shared_ptr<const v1::Monitor>> snapshots;
  for (const auto& monitor : registry_.All()) snapshots.push_back(monitor->Snapshot());
  return snapshots;
}

absl::StatusOr<std::shared_ptr<LiveMonitor>> Monitors::Find(std::string_view name_or_id) {
  RB_RETURN_IF_ERROR(backend_.store.CheckStateful());
  RB_ASSIGN_OR_RETURN(const std::string name, ResourceName(kMonitorCollection, name_or_id));
  return registry_.Find(name);
}

}  // namespace rankbound::server
