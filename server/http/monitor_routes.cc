#include "server/app/monitor/serving/monitors.h"
#include "server/http/router.h"

namespace rankbound::server {

void AddMonitorRoutes(Router& router, Monitors& monitors) {
  router.AddUnary("POST /v1/monitors", "CreateMonitor", monitors, &Monitors::Create);
  router.AddUnary("GET /v1/monitors", "ListMonitors", monitors, &Monitors::List);
  router.AddUnary("GET /v1/monitors/*", "GetMonitor", monitors, &Monitors::Get);
  router.AddUnary("POST /v1/monitors/*:update", "UpdateMonitor", monitors, &Monitors::Update);
  router.AddUnary("DELETE /v1/monitors/*", "DeleteMonitor", monitors, &Monitors::Delete);
  router.AddStream("POST /v1/monitors/*:append", "Append", monitors, &Monitors::Append);
  router.AddUnary("POST /v1/monitors/*:acknowledge", "AcknowledgeAlarm", monitors,
                  &Monitors::AcknowledgeAlarm);
  router.AddUnary("GET /v1/monitors/*/readings", "ListReadings", monitors, &Monitors::ListReadings);
}

}  // namespace rankbound::server
