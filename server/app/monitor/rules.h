#ifndef RANKBOUND_SERVER_APP_MONITOR_RULES_H_
#define RANKBOUND_SERVER_APP_MONITOR_RULES_H_

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/monitor/limits.h"
#include "core/monitor/monitor_row.h"
#include "core/monitor/shared_budgets.h"
#include "google/protobuf/timestamp.pb.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/limits.h"
#include "server/app/monitor/stored.pb.h"

namespace rankbound::server {

inline constexpr Micros kSecond = 1'000'000;
inline constexpr Micros kDay = 24 * 3600 * kSecond;
inline constexpr Micros kEndOfTime = int64_t{1} << 60;
// That a retention may span, and that a monitor keeps once they are final.
inline constexpr int64_t kMostWindows = 100'000;

// Checks a caller's settings and fills in the defaults.
absl::StatusOr<v1::MonitorSettings> CompleteSettings(v1::MonitorSettings settings,
                                                     const Limits& limits);
// The one default that the first format lacks.
void FillInSilence(v1::MonitorSettings& settings);

// One for each end of `require`.
absl::StatusOr<std::vector<FigureLimit>> LimitsOf(const v1::MonitorSettings& settings);

// The largest weights that a monitor's settings allow. They are infinite if none is stated.
struct WeightCaps {
  static WeightCaps Of(const v1::MonitorSettings& settings);

  // A row without a label is held to `max_weight`, since it may come to count as negative.
  absl::Status Check(const MonitorRow& row) const;

  double of_others = HUGE_VAL;
  double of_positives = HUGE_VAL;
};

// Complete settings, in the units that the mathematics uses.
struct MonitorRules {
  static absl::StatusOr<MonitorRules> From(const stored::MonitorState& record);

  int64_t WindowOf(Micros time) const { return time / window; }
  bool reads_unlabelled_windows() const { return shift_size > 0 || challengers > 0; }

  Delta delta;
  Micros window;
  Micros wait;
  Micros hold;
  Micros retention;
  Micros silence;
  int max_segments;
  int challengers;  // Their places in a row.
  bool unlabelled_as_negative;
  std::optional<double> threshold;
  std::vector<FigureLimit> limits;
  double shift_size;
  Micros labels_complete_time;
  Micros labels_complete_stated;  // -1 if it never was.
};

google::protobuf::Timestamp TimestampOf(Micros time);
Micros MicrosOfTimestamp(const google::protobuf::Timestamp& time);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_RULES_H_
