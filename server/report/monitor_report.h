#ifndef RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_

#include <string>

#include "rankbound/v1/monitor.pb.h"

namespace rankbound::server {

// The state of things in a few sentences. The monitor must have its notes, and its causes their
// sentences.
std::string SummaryOf(const v1::Monitor& monitor);
// How seldom the alarms, and the watch on the scores, are false.
std::string AlarmPromiseOf(const v1::Monitor& monitor);
// The monitor must have its alarm's promise and assumptions.
v1::View ViewOf(const v1::Monitor& monitor);

// One row for each reading.
v1::TextTable TableOf(const v1::ListReadingsResponse& response);

// What became of a batch.
std::string SummaryOf(const v1::AppendResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_
