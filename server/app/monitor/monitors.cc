#include "server/app/monitor/monitors.h"

#include <condition_variable>

#include "proto/text/json_writer.h"
#include "server/app/common/conversions.h"
#include "server/app/common/exceptions.h"
#include "server/app/common/log.h"
#include "server/app/common/names.h"
#include "server/app/common/paging.h"
#include "server/app/monitor/controls.h"
#include "server/app/monitor/live_monitor.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kMonitorCollection = "monitors";
constexpr std::chrono::milliseconds kTickInterval(200);

void LogMonitorFault(std::string_view event, const LiveMonitor& monitor,
                     const absl::Status& status) {
  Log(LogLevel::kError, event,
      {{"monitor", monitor.Snapshot()->name()}, {"message", std::string(status.message())}});
}

bool SleepUnlessStopped(std::chrono::nanoseconds duration, const std::stop_token& stop) {
  Mutex mutex;  // Guards nothing, but a wait needs one.
  const MutexLock lock(mutex);
  std::condition_variable_any().wait_for(mutex, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

absl::Status Monitors::Recover() {
  const MutexLock lock(create_mutex_);
  RB_ASSIGN_OR_RETURN(const auto names, backend_.store.monitors().Names());
  for (const std::string& name : names) {
    RB_ASSIGN_OR_RETURN(auto monitor, LiveMonitor::Open(backend_, name, webhook_ != nullptr));
    Insert(name, std::move(monitor));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Monitor> Monitors::Create(const v1::CreateMonitorRequest& request) {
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

  const MutexLock lock(create_mutex_);
  if (const auto existing = Find(name); existing.ok()) {
    if (!request.request_id().empty() && (*existing)->WasCreatedBy(request.request_id())) {
      return *(*existing)->Snapshot();
    }
    return ResourceExists(name);
  }
  if (std::ssize(All()) >= backend_.limits.max_monitors) {
    return ResourceExhausted(
        "there are {} monitors (the server's --max-monitors); delete one first",
        backend_.limits.max_monitors);
  }
  RB_ASSIGN_OR_RETURN(auto state, MonitorState::New(monitor, request.request_id()));
  RB_ASSIGN_OR_RETURN(const auto live,
                      LiveMonitor::Open(backend_, name, webhook_ != nullptr, std::move(state)));
  Insert(name, live);
  return *live->Snapshot();
}

absl::StatusOr<v1::UpdateMonitorResponse> Monitors::Update(
    const v1::UpdateMonitorRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return monitor->Update(request);
}

absl::StatusOr<v1::Monitor> Monitors::Get(const v1::GetMonitorRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return *monitor->Snapshot();
}

absl::StatusOr<v1::ListMonitorsResponse> Monitors::List(const v1::ListMonitorsRequest& request) {
  RB_RETURN_IF_ERROR(backend_.store.CheckStateful());
  RB_ASSIGN_OR_RETURN(PageBudget page, PageBudget::For(kMonitorCollection, request.page_size(),
                                                       request.page_token()));
  v1::ListMonitorsResponse response;
  for (const auto& monitor : Snapshots()) {
    if (monitor->name() <= request.page_token()) continue;
    if (!page.Take(monitor->ByteSizeLong())) {
      response.set_next_page_token(response.monitors().rbegin()->name());
      break;
    }
    *response.add_monitors() = *monitor;
  }
  return response;
}

absl::Status Monitors::Delete(const v1::DeleteMonitorRequest& request) {
  const MutexLock create_lock(create_mutex_);
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  RB_RETURN_IF_ERROR(monitor->Delete());
  const MutexLock lock(mutex_);
  monitors_.erase(monitor->Snapshot()->name());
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
    const v1::ListReadingsRequest& request) {
  RB_ASSIGN_OR_RETURN(const auto monitor, Find(request.name()));
  return monitor->ListReadings(request);
}

std::vector<std::shared_ptr<const v1::Monitor>> Monitors::Snapshots() {
  std::vector<std::shared_ptr<const v1::Monitor>> snapshots;
  for (const auto& monitor : All()) snapshots.push_back(monitor->Snapshot());
  return snapshots;
}

void Monitors::Tick() {
  for (const auto& monitor : All()) {
    const absl::Status status = CatchExceptions([&] { return monitor->Tick(); });
    if (!status.ok()) LogMonitorFault("monitor stalled", *monitor, status);
  }
}

void Monitors::CatchUpWithFigures(const std::stop_token& stop) {
  const auto interrupt = [&] {
    return stop.stop_requested() ? absl::CancelledError("the server stops") : absl::OkStatus();
  };
  for (std::chrono::nanoseconds rest = kTickInterval; SleepUnlessStopped(rest, stop);) {
    const auto start = std::chrono::steady_clock::now();
    rest = kTickInterval;
    for (const auto& monitor : All()) {
      Work work(interrupt, backend_.memory);
      const absl::Status status = CatchExceptions([&] { return monitor->CatchUp(work); });
      if (status.ok() || stop.stop_requested()) continue;
      LogMonitorFault("figures lag", *monitor, status);
      rest = std::chrono::seconds(5);
    }
    // So that this takes at most a third of one core.
    rest = std::max(rest, 2 * (std::chrono::steady_clock::now() - start));
  }
}

void Monitors::DeliverAnnouncements(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kLongestPause = std::chrono::minutes(1);
  for (auto pause = kTickInterval; SleepUnlessStopped(pause, stop);) {
    bool failed = false;
    for (const auto& monitor : All()) {
      const auto message = monitor->NextAnnouncement();
      if (!message.has_value()) continue;
      const absl::Status status = CatchExceptions([&] {
        RB_RETURN_IF_ERROR(webhook_(ToJson(*message), stop));
        return monitor->MarkDelivered(message->id());
      });
      if (stop.stop_requested()) return;
      if (!status.ok()) LogMonitorFault("webhook failed", *monitor, status);
      failed |= !status.ok();
    }
    pause = failed ? std::min(2 * pause, kLongestPause) : kTickInterval;
  }
}

absl::StatusOr<std::shared_ptr<LiveMonitor>> Monitors::Find(std::string_view name_or_id) {
  RB_RETURN_IF_ERROR(backend_.store.CheckStateful());
  RB_ASSIGN_OR_RETURN(const std::string name, ResourceName(kMonitorCollection, name_or_id));
  const MutexLock lock(mutex_);
  const auto found = monitors_.find(name);
  if (found == monitors_.end()) return NoSuchResource(name);
  return found->second;
}

std::vector<std::shared_ptr<LiveMonitor>> Monitors::All() {
  std::vector<std::shared_ptr<LiveMonitor>> all;
  const MutexLock lock(mutex_);
  for (const auto& [name, monitor] : monitors_) all.push_back(monitor);
  return all;
}

void Monitors::Insert(const std::string& name, std::shared_ptr<LiveMonitor> monitor) {
  const MutexLock lock(mutex_);
  monitors_[name] = std::move(monitor);
  if (!threads_.empty()) return;
  threads_.emplace_back([this](const std::stop_token& stop) {
    do {
      Tick();
    } while (SleepUnlessStopped(kTickInterval, stop));
  });
  threads_.emplace_back([this](const std::stop_token& stop) { CatchUpWithFigures(stop); });
  if (webhook_ == nullptr) return;
  threads_.emplace_back([this](const std::stop_token& stop) { DeliverAnnouncements(stop); });
}

}  // namespace rankbound::server
