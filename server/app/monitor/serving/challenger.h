#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_

#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// The lead of the challenger with that place in the settings, and the verdict on it.
v1::Challenger DescribeChallenger(const MonitorState& state, int number, Micros now);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
