#ifndef RANKBOUND_SERVER_APP_MONITOR_RULES_H_
#define RANKBOUND_SERVER_APP_MONITOR_RULES_H_

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/sequential/ledger.h"
#include "google/protobuf/timestamp.pb.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/limits.h"

namespace rankbound::server {

// Checks a caller's settings and fills in the defaults.
absl::StatusOr<v1::MonitorSettings> CompleteSettings(v1::MonitorSettings settings,
                                                     const Limits& limits);

// Complete settings, in the units that the mathematics uses.
struct MonitorRules {
  static absl::StatusOr<MonitorRules> From(const v1::MonitorSettings& settings);

  Micros WindowStart(Micros time) const { return time - time % window; }

  double floor;
  Delta delta;
  double alarm_threshold;
  Micros window;
  Micros retention;
  Ledger::Waits waits;
  int max_segments;
};

google::protobuf::Timestamp TimestampOf(Micros time);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_RULES_H_
