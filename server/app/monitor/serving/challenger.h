#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_

#include <string>

#include "server/app/monitor/track_walk.h"

namespace rankbound::server {

// `champion` is the latest reading of all rows.
v1::Challenger DescribeChallenger(const std::string& name, const v1::Reading& champion,
                                  const MonitorState& state, const StreamFindings& findings,
                                  Micros now);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
