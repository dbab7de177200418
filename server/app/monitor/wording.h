#ifndef RANKBOUND_SERVER_APP_MONITOR_WORDING_H_
#define RANKBOUND_SERVER_APP_MONITOR_WORDING_H_

#include "core/sequential/ledger.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/monitor/batch.h"
#include "server/app/monitor/rules.h"

namespace rankbound::server {

// Adds the summary, the view, and what the interval and the alarm promise and assume.
void ExplainMonitor(const MonitorRules& rules, v1::Monitor& monitor);

void ExplainReadings(const MonitorRules& rules, v1::ListReadingsResponse& response);

v1::AppendResponse ExplainOutcome(const Ledger::Outcome& outcome, const Batch& batch);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_WORDING_H_
