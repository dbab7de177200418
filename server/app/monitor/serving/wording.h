#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_WORDING_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_WORDING_H_

#include "core/base/delta.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/monitor/intake/intake.h"
#include "server/app/monitor/rules.h"

namespace rankbound::server {

// Adds the sentences, the view, and what the intervals and the alarm promise and assume.
void ExplainMonitor(const MonitorRules& rules, Interval final_band, v1::Monitor& monitor);

v1::Bound LeadBound(const v1::Monitor& monitor, Interval band, Delta delta, bool provisional);

void ExplainReadings(const v1::Monitor& monitor, const MonitorRules& rules,
                     v1::ListReadingsResponse& response);

v1::AppendResponse ExplainOutcome(const IntakeOutcome& outcome, const Batch& batch,
                                  const BatchDialect& dialect);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_WORDING_H_
