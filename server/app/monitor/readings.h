#ifndef RANKBOUND_SERVER_APP_MONITOR_READINGS_H_
#define RANKBOUND_SERVER_APP_MONITOR_READINGS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/monitor/rules.h"
#include "server/store/monitor_store.h"

namespace rankbound::server {

// The page that `request` asks for, out of the stored readings and that of the open window.
absl::StatusOr<v1::ListReadingsResponse> PageOfReadings(const v1::ListReadingsRequest& request,
                                                        const std::string& name,
                                                        const MonitorRules& rules,
                                                        const std::optional<v1::Reading>& open,
                                                        MonitorStore& store);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_READINGS_H_
