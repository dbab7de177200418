#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_REFERENCE_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_REFERENCE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/monitor/stored.pb.h"

namespace rankbound::server {

// What a monitor keeps of the table that it compares its scores with.
struct ReferenceTable {
  // That of all rows first. Empty if there is no table.
  std::vector<stored::Reference> profiles;
  std::vector<std::string> warnings;
};

// `settings` are the request's, completed.
absl::StatusOr<ReferenceTable> ReadReference(const v1::CreateMonitorRequest& request,
                                             const v1::MonitorSettings& settings,
                                             const Backend& backend, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_REFERENCE_H_
