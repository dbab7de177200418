#include "server/app/monitor/storage/monitor_upkeep.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>

#include "core/base/status.h"
#include "server/app/common/exceptions.h"
#include "server/app/common/log.h"
#include "server/app/monitor/storage/live_monitor.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

constexpr std::chrono::milliseconds kTickInterval(200);

// False if all is well, or if the monitor has just been deleted.
bool LogIfFault(std::string_view event, const LiveMonitor& monitor, const absl::Status& status) {
  if (status.ok() || absl::IsNotFound(status)) return false;
  Log(LogLevel::kError, event,
      {{"monitor", monitor.Snapshot()->name()}, {"message", std::string(status.message())}});
  return true;
}

}  // namespace

MonitorUpkeep::MonitorUpkeep(const Backend& backend, MonitorRegistry& registry,
                             const Webhook& webhook)
    : backend_(backend), registry_(registry), announcer_(backend, registry, webhook) {
  threads_.emplace_back(kTickInterval, [this](const std::stop_token&) {
    Tick();
    return kTickInterval;
  });
  // Apart from the ticks, so that a large monitor does not make a small one's alarm late.
  threads_.emplace_back(kTickInterval, std::bind_front(&MonitorUpkeep::ReviewLargeMonitors, this));
  threads_.emplace_back(kTickInterval, std::bind_front(&MonitorUpkeep::CatchUpWithFigures, this));
  if (webhook == nullptr) return;
  threads_.emplace_back(kTickInterval, [this](const std::stop_token& stop) {
    // What fails for lack of memory is tried again in the next round.
    CatchExceptions([&] {
      announcer_.PostWhatIsDue(stop);
      return absl::OkStatus();
    }).IgnoreError();
    return kTickInterval;
  });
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
    if (!monitor->NeedsCatchingUp()) continue;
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

}  // namespace rankbound::server
