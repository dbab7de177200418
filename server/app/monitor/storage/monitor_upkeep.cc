#include "server/app/monitor/storage/monitor_upkeep.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "proto/text/json_writer.h"
#include "server/app/common/exceptions.h"
#include "server/app/common/log.h"
#include "server/app/monitor/storage/live_monitor.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

constexpr std::chrono::milliseconds kTickInterval(200);
constexpr std::string_view kWebhookTask = "webhook";

// False if all is well, or if the monitor has just been deleted.
bool LogIfFault(std::string_view event, const LiveMonitor& monitor, const absl::Status& status) {
  if (status.ok() || absl::IsNotFound(status)) return false;
  Log(LogLevel::kError, event,
      {{"monitor", monitor.Snapshot()->name()}, {"message", std::string(status.message())}});
  return true;
}

}  // namespace

MonitorUpkeep::MonitorUpkeep(const Backend& backend, MonitorRegistry& registry, Webhook webhook)
    : backend_(backend),
      registry_(registry),
      webhook_(std::move(webhook)),
      delivery_pause_(kTickInterval) {
  threads_.emplace_back(kTickInterval, [this](const std::stop_token&) {
    Tick();
    return kTickInterval;
  });
  // Apart from the ticks, so that a large monitor does not make a small one's alarm late.
  threads_.emplace_back(kTickInterval, std::bind_front(&MonitorUpkeep::ReviewLargeMonitors, this));
  threads_.emplace_back(kTickInterval, std::bind_front(&MonitorUpkeep::CatchUpWithFigures, this));
  if (webhook_ == nullptr) return;
  threads_.emplace_back(kTickInterval, std::bind_front(&MonitorUpkeep::DeliverAnnouncements, this));
}

void MonitorUpkeep::Tick() {
  // A database that is away is reported once, by Housekeeping, and not for each monitor.
  if ((backend_.store.is_shared() || !registry_.SetAside().empty()) &&
      absl::IsUnavailable(CatchExceptions([&] { return registry_.Sync(); }))) {
    return;
  }
  for (const auto& monitor : registry_.All()) {
    LogIfFault("monitor stalled", *monitor, CatchExceptions([&] { return monitor->Tick(); }));
  }
}

Periodic::Pause MonitorUpkeep::ReviewLargeMonitors(const std::stop_token& stop) {
  for (const auto& monitor : registry_.All()) {
    if (stop.stop_requested()) break;
    LogIfFault("monitor stalled", *monitor, CatchExceptions([&] { return monitor->Review(); }));
  }
  return kTickInterval;
}

Periodic::Pause MonitorUpkeep::CatchUpWithFigures(const std::stop_token& stop) {
  const auto interrupt = [&] {
    return stop.stop_requested() ? absl::CancelledError("the server stops") : absl::OkStatus();
  };
  const auto start = std::chrono::steady_clock::now();
  Periodic::Pause rest = kTickInterval;
  for (const auto& monitor : registry_.All()) {
    if (monitor->Snapshot()->lagging_window_count() == 0) continue;
    if (!backend_.store.leases().Claim("figures").value_or(false)) break;
    Work work(interrupt, backend_.memory);
    const absl::Status status = CatchExceptions([&] { return monitor->CatchUp(work); });
    if (stop.stop_requested()) break;
    // The rows that it read have moved meanwhile, or the store is away, which is reported once.
    if (absl::IsUnavailable(status)) continue;
    if (LogIfFault("figures lag", *monitor, status)) rest = std::chrono::seconds(5);
  }
  // So that this takes at most a third of one core.
  return std::max(rest, 2 * (std::chrono::steady_clock::now() - start));
}

Periodic::Pause MonitorUpkeep::DeliverAnnouncements(const std::stop_token& stop) {
  constexpr Periodic::Pause kLongestPause = std::chrono::minutes(1);
  bool failed = false;
  for (const auto& monitor : registry_.All()) {
    if (!monitor->NextAnnouncement().has_value()) continue;
    if (!backend_.store.leases().Claim(kWebhookTask).value_or(false)) break;
    const absl::Status status =
        CatchExceptions([&] { return DeliverNext(monitor->Snapshot()->name(), stop); });
    if (stop.stop_requested()) break;
    if (absl::IsResourceExhausted(status)) {
      if (!failed) return kTickInterval;
      break;
    }
    failed |= LogIfFault("webhook failed", *monitor, status);
  }
  // Another replica may be able to reach it.
  if (failed) backend_.store.leases().Release(kWebhookTask).IgnoreError();
  return delivery_pause_ = failed ? std::min(2 * delivery_pause_, kLongestPause) : kTickInterval;
}

absl::Status MonitorUpkeep::DeliverNext(const std::string& name, const std::stop_token& stop) {
  // The replica that had the task before may have delivered the message that is known here.
  RB_ASSIGN_OR_RETURN(const auto monitor, registry_.Find(name));
  const auto message = monitor->NextAnnouncement();
  if (!message.has_value()) return absl::OkStatus();
  const absl::Status status = webhook_(ToJson(*message), stop);
  // Each message has all present causes, so a later one can stand in for one that is refused.
  if (absl::IsInvalidArgument(status) && monitor->Snapshot()->undelivered_count() > 1) {
    LogIfFault("webhook message given up", *monitor, status);
  } else {
    RB_RETURN_IF_ERROR(status);
  }
  return monitor->MarkDelivered(message->id());
}

}  // namespace rankbound::server
