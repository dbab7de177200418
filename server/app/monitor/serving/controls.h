#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_CONTROLS_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_CONTROLS_H_

#include <string>
#include <vector>

#include "server/app/common/backend.h"
#include "server/app/monitor/monitor_state.h"

// What a person can do to a monitor that is running.
namespace rankbound::server {

// The lower bound of a stored model's certificate. `floor_is_given` is refused.
absl::StatusOr<double> FloorOfModel(const std::string& model, bool floor_is_given,
                                    const Backend& backend);

// Returns what becomes of the evidence, in sentences.
absl::StatusOr<std::vector<std::string>> UpdateSettings(const v1::UpdateMonitorRequest& request,
                                                        const Backend& backend, Micros now,
                                                        MonitorState& state, MonitorChange& change);

absl::Status AcknowledgeAlarms(const v1::AcknowledgeAlarmRequest& request, Micros now,
                               MonitorState& state);

// Keeps the times at which the causes were raised. An alarm that has gone off is no longer
// acknowledged, so that the next one is heard.
void RememberAlarms(const v1::Monitor& described, MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_CONTROLS_H_
