#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_WEIGHT_CAPS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_WEIGHT_CAPS_H_

#include <optional>

#include "absl/status/status.h"
#include "core/monitor/monitor_row.h"
#include "rankbound/v1/monitor.pb.h"

namespace rankbound::server {

// The largest weights that a monitor's settings allow.
class WeightCaps {
 public:
  WeightCaps() = default;
  explicit WeightCaps(const v1::MonitorSettings& settings);

  // A row without a label is held to `max_weight`, since it may come to count as negative.
  absl::Status Check(const MonitorRow& row) const;

 private:
  std::optional<double> of_any_;
  std::optional<double> of_positives_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_WEIGHT_CAPS_H_
