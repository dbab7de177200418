#ifndef RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_
#define RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_

#include <string>

#include "rankbound/v1/monitor.pb.h"

namespace rankbound::server {

// How seldom the alarms, and the watch on the scores, are false.
std::string AlarmPromiseOf(const v1::Monitor& monitor);
// The monitor must have its alarm's promise and assumptions.
v1::View ViewOf(const v1::Monitor& monitor);

// One row for each reading.
v1::TextTable TableOf(const v1::ListReadingsResponse& response,
                      const v1::MonitorSettings& settings);
// When the labels of the waiting windows are due, or nothing if none waits.
std::string WaitingNoteOn(const v1::ListReadingsResponse& response);
std::string SentenceOf(const v1::Acknowledgement& acknowledgement);

// What became of a batch.
std::string SummaryOf(const v1::AppendResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MONITOR_REPORT_H_
