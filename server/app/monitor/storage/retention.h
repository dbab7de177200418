#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_

#include "server/app/common/limits.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Forgets what has left the retention, or exceeds a limit, and keeps the evidence that it gave.
// `now` is the trusted time, so neither a row's time nor a wrong clock can hurry it. One call does
// a bounded amount of work.
void ApplyRetention(Micros now, const Limits& limits, MonitorState& state, MonitorChange& change);

// When ApplyRetention will next find something to do, if no more rows come.
Micros NextExpiry(Micros now, const Limits& limits, const MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_
