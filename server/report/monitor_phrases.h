#ifndef RANKBOUND_SERVER_REPORT_MONITOR_PHRASES_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_PHRASES_H_

#include <string>
#include <string_view>
#include <vector>

#include "rankbound/v1/monitor.pb.h"

// The ways of writing a few things that a monitor's sentences and tables share.
namespace rankbound::server {

// All rows together, then each segment, then each version.
std::vector<const v1::Reading*> ReadingsOf(const v1::Monitor& monitor);

// Whether the rows have weights of which no largest is stated. Nothing is guaranteed then.
inline bool LacksWeightCap(const v1::Monitor& monitor) {
  return monitor.has_weights() && !monitor.settings().has_max_weight();
}

inline bool HasFired(const v1::Reading& reading) {
  return reading.alarm() || reading.has_score_shift();
}

// Such as `segment "north"` or `version "v2"`, and empty for all rows together.
std::string TrackText(const v1::Reading& reading);

// The name of a figure that can have a floor or a limit, such as "AUC".
std::string MonitoredFigureText(std::string_view id);

// Such as "0.826 (0.783 to 0.865)", or "none yet".
std::string EstimateText(bool is_defined, double auc, double lower, double upper);
std::string RecentAucText(const v1::Reading& reading);

// The whole days by which the rows of the recent AUC are known to be old, or 0 if they are as new
// as the monitor's windows allow.
int64_t AgeOfRecentAuc(const v1::Monitor& monitor, const v1::Reading& reading);

// The recent AUC with the times of its rows, after an opening such as "Recent AUC". The reading
// must have one.
std::string RecentAucSentence(std::string_view opening, const v1::Monitor& monitor,
                              const v1::Reading& reading);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_PHRASES_H_
