#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_READINGS_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_READINGS_H_

#include "core/base/work.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// The page that `request` asks for, as the windows stand at `now`.
absl::StatusOr<v1::ListReadingsResponse> PageOfReadings(const v1::ListReadingsRequest& request,
                                                        const MonitorState& state, Micros now,
                                                        Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_READINGS_H_
