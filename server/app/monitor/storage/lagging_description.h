#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_LAGGING_DESCRIPTION_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_LAGGING_DESCRIPTION_H_

#include <cstdint>
#include <memory>

#include "rankbound/v1/monitor.pb.h"
#include "server/app/monitor/monitor_state.h"

// Describing a monitor walks each track through all windows. That of a large monitor is therefore
// done apart from its changes, and lags behind them for a moment.
namespace rankbound::server {

// A monitor as it was described.
struct MonitorDescription {
  std::shared_ptr<const MonitorState> state;
  Micros time = 0;
  std::shared_ptr<const v1::Monitor> monitor;
  // Whether its alarms have been remembered and announced, or another process sees to that.
  bool is_acted_on = false;
};

// About how much work DescribeMonitor is, in the unit of CostOfFigures.
int64_t CostOfDescribing(const MonitorState& state);
// Whether that is so little, about a millisecond, that each change does it.
bool IsCheapToDescribe(const MonitorState& state);

// Whether all that sets `later` apart is rows: no setting, acknowledgement or announcement.
bool DiffersOnlyInRows(const MonitorState& earlier, const MonitorState& later);

// Gives `monitor`, which is the description with the counts of `earlier`, those of `later`. The
// windows that have changed count as lagging, and only they cost time.
v1::Monitor WithCountsOf(const MonitorState& later, const MonitorState& earlier,
                         const MonitorDescription& description, v1::Monitor monitor);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_LAGGING_DESCRIPTION_H_
