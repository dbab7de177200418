#ifndef RANKBOUND_SERVER_APP_MONITOR_SERVING_GUARANTEES_H_
#define RANKBOUND_SERVER_APP_MONITOR_SERVING_GUARANTEES_H_

#include <string_view>

#include "core/base/guarantee.h"
#include "rankbound/v1/monitor.pb.h"

namespace rankbound::server {

// What a monitor's intervals and its alarm promise, given how its rows were sampled. An interval is
// `provisional` if it includes a window that is not final.
class MonitorGuarantees {
 public:
  // `monitor` must outlive it.
  MonitorGuarantees(const v1::Monitor& monitor, Delta delta) : monitor_(monitor), delta_(delta) {}

  Guarantee OfAllTimes(bool provisional) const;
  Guarantee OfRecent(bool provisional) const;
  Guarantee OfOneWindow(bool provisional) const;
  Guarantee OfLead(bool provisional) const;
  // Only its assumptions have a meaning.
  Guarantee OfAlarm() const;

 private:
  Guarantee OfWindows(std::string_view method, bool provisional) const;
  Guarantee OfRunningMean(std::string_view method, bool provisional) const;

  const v1::Monitor& monitor_;
  Delta delta_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_SERVING_GUARANTEES_H_
