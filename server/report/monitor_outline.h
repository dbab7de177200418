#ifndef RANKBOUND_SERVER_REPORT_MONITOR_OUTLINE_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_OUTLINE_H_

#include <string>

#include "rankbound/v1/monitor.pb.h"

// How a monitor stands, in sentences.
namespace rankbound::server {

// The monitor's causes must have their sentences.
v1::MonitorOutline OutlineOf(const v1::Monitor& monitor);

// The same as one paragraph, without a word on each segment. The monitor must have its outline
// and its notes.
std::string SummaryOf(const v1::Monitor& monitor);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_OUTLINE_H_
