#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_

#include "server/app/common/limits.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Forgets what has left the retention, or exceeds a limit, and keeps the evidence that it gave. It
// goes by the server's clock, so no row's time can stop it or hurry it. One call does a bounded
// amount of work.
void ApplyRetention(Micros now, const Limits& limits, MonitorState& state, MonitorChange& change);

// When ApplyRetention will next find something to do, if no more rows come.
Micros NextExpiry(Micros now, const Limits& limits, const MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_RETENTION_H_
