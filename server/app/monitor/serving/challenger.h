#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_

#include <string>

#include "core/monitor/running_evidence.h"
#include "server/app/monitor/track_walk.h"

namespace rankbound::server {

// Gathers a challenger's lead, by passing the windows in order of time.
class LeadWalk {
 public:
  // `findings` must know each window before it is passed. They and `state` must outlive it.
  LeadWalk(const std::string& name, const MonitorState& state, const StreamFindings& findings,
           Micros now);

  // Returns whether the challenger scored both classes in the window.
  bool Pass(const Window& window);

  const RunningLead& lead() const { return lead_; }

 private:
  const MonitorState& state_;
  const StreamFindings& findings_;
  const Micros now_;
  const int place_;
  RunningLead lead_;
};

// `champion` is the latest reading of all rows.
v1::Challenger DescribeChallenger(const std::string& name, const v1::Reading& champion,
                                  const MonitorState& state, const StreamFindings& findings,
                                  Micros now);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_CHALLENGER_H_
