#ifndef RANKBOUND_CLIENT_CLI_MONITOR_OUTPUT_H_
#define RANKBOUND_CLIENT_CLI_MONITOR_OUTPUT_H_

#include "rankbound/v1/monitor.pb.h"

namespace rankbound::cli {

void PrintAppended(const v1::AppendResponse& response);
void PrintMonitor(const v1::Monitor& monitor, const v1::ListReadingsResponse& recent);
void PrintMonitors(const v1::ListMonitorsResponse& list);
void PrintReadings(const v1::ListReadingsResponse& list);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_MONITOR_OUTPUT_H_
