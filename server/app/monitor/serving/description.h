#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_DESCRIPTION_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_DESCRIPTION_H_

#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// The monitor as it stands at `now`, with its figures, states and words.
v1::Monitor DescribeMonitor(const MonitorState& state, Micros now);

// The first moment after `now` at which the clock alone may change that description.
Micros NextChangeByTheClock(const MonitorState& state, Micros now);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_DESCRIPTION_H_
