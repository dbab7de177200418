#ifndef RANKBOUND_SERVER_UPGRADE_FIRST_MONITOR_FORMAT_H_
#define RANKBOUND_SERVER_UPGRADE_FIRST_MONITOR_FORMAT_H_

#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Turns a monitor that release 0.1.0 stored into windows, and fills in the change that stores them.
//
// That release cut rows into blocks. Its band and its detectors go on from where they were, and its
// readings stay. The rows that it still held, waiting and late ones included, go into their
// windows.
absl::StatusOr<MonitorState> ConvertFirstFormat(const stored::MonitorState& record,
                                                MonitorStore& store, Micros now,
                                                MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_UPGRADE_FIRST_MONITOR_FORMAT_H_
