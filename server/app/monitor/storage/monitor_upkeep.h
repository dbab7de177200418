#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_UPKEEP_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_UPKEEP_H_

#include <stop_token>
#include <vector>

#include "server/app/monitor/storage/announcer.h"
#include "server/app/monitor/storage/monitor_registry.h"
#include "server/app/monitor/storage/webhook.h"
#include "server/jobs/periodic.h"

namespace rankbound::server {

// The threads that see to monitors between calls. Of several replicas, one at a time catches up
// with figures, and one at a time calls the webhook.
class MonitorUpkeep {
 public:
  // `webhook` may be empty.
  MonitorUpkeep(const Backend& backend, MonitorRegistry& registry, const Webhook& webhook);

  // Takes in other replicas' changes, closes windows, ends waits and applies the retention.
  void Tick();

 private:
  Periodic::Pause ReviewLargeMonitors(const std::stop_token& stop);
  Periodic::Pause CatchUpWithFigures(const std::stop_token& stop);

  const Backend& backend_;
  MonitorRegistry& registry_;
  Announcer announcer_;
  std::vector<Periodic> threads_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_UPKEEP_H_
