#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CHECK_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CHECK_H_

#include <string>

#include "absl/status/status.h"
#include "server/store/monitor_store.h"

namespace rankbound::server {

// Reads all that is stored of a monitor, which may be changing. DATA_LOSS if any of it is damaged.
absl::Status CheckStoredMonitor(MonitorStore& store, const std::string& name);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CHECK_H_
