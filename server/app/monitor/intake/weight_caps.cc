#include "server/app/monitor/intake/weight_caps.h"

#include <cmath>

#include "core/base/status.h"

namespace rankbound::server {

WeightCaps::WeightCaps(const v1::MonitorSettings& settings) {
  if (settings.has_max_weight()) of_any_ = settings.max_weight();
  if (settings.has_max_positive_weight()) of_positives_ = settings.max_positive_weight();
}

absl::Status WeightCaps::Check(const MonitorRow& row) const {
  const bool as_positive = of_positives_ && row.label == MonitorRow::Label::kPositive;
  const double cap = as_positive ? *of_positives_ : of_any_.value_or(HUGE_VAL);
  if (row.weight <= cap) return absl::OkStatus();
  return InvalidArgument(
      "the weight {:g} is above the monitor's `{}` of {:g}; correct the weight, or update the "
      "monitor with a larger one",
      row.weight, as_positive ? "max_positive_weight" : "max_weight", cap);
}

}  // namespace rankbound::server
