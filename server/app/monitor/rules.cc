#include "server/app/monitor/rules.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>

#include "core/base/status.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

using google::protobuf::Duration;
using google::protobuf::util::TimeUtil;

constexpr Micros kSecond = 1'000'000;
constexpr Micros kDay = 24 * 3600 * kSecond;
constexpr int64_t kMostWindows = 100'000;

Micros MicrosOf(const Duration& duration) {
  return duration.seconds() * kSecond + duration.nanos() / 1000;
}

absl::Status CheckDuration(std::string_view name, const Duration& duration) {
  constexpr int64_t kTenYears = 3660 * kDay / kSecond;
  if (duration.seconds() >= 0 && duration.seconds() <= kTenYears && duration.nanos() >= 0 &&
      duration.nanos() < 1'000'000'000) {
    return absl::OkStatus();
  }
  return InvalidArgument("{} must be between zero and ten years, but is {} seconds", name,
                         duration.seconds());
}

absl::Status CompleteDurations(v1::MonitorSettings& settings) {
  RB_RETURN_IF_ERROR(CheckDuration("`window`", settings.window()));
  RB_RETURN_IF_ERROR(CheckDuration("`wait`", settings.wait()));
  RB_RETURN_IF_ERROR(CheckDuration("`hold`", settings.hold()));
  RB_RETURN_IF_ERROR(CheckDuration("`retention`", settings.retention()));
  const Micros window = settings.has_window() ? MicrosOf(settings.window()) : 3600 * kSecond;
  const Micros hold = MicrosOf(settings.has_hold() ? settings.hold() : settings.wait());
  const Micros wait = settings.has_wait() ? MicrosOf(settings.wait()) : std::max(hold, kDay);
  if (window < kSecond) return InvalidArgument("`window` must be at least one second");
  if (hold > wait) return InvalidArgument("`hold` must not be longer than `wait`");

  const Micros longest = std::min(window, kDay) * kMostWindows;
  const Micros retention = settings.has_retention()
                               ? MicrosOf(settings.retention())
                               : std::max(std::min(30 * kDay, longest), 30 * window);
  if (retention < window || retention / window > kMostWindows) {
    return InvalidArgument("`retention` must span between 1 and {} windows, but spans {}",
                           kMostWindows, retention / window);
  }
  *settings.mutable_window() = TimeUtil::MicrosecondsToDuration(window);
  *settings.mutable_hold() = TimeUtil::MicrosecondsToDuration(hold);
  *settings.mutable_wait() = TimeUtil::MicrosecondsToDuration(wait);
  *settings.mutable_retention() = TimeUtil::MicrosecondsToDuration(retention);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::MonitorSettings> CompleteSettings(v1::MonitorSettings settings,
                                                     const Limits& limits) {
  if (!settings.has_floor()) settings.set_floor(0.5);
  if (!settings.has_confidence()) settings.set_confidence(kDefaultConfidence);
  if (!settings.has_false_alarm_budget()) settings.set_false_alarm_budget(100'000);
  if (!(settings.floor() > 0 && settings.floor() < 1)) {
    return InvalidArgument("`floor` must be an AUC strictly between 0 and 1, but is {}",
                           settings.floor());
  }
  RB_RETURN_IF_ERROR(DeltaOf(settings).status());
  if (settings.false_alarm_budget() < 10) {
    return InvalidArgument(
        "`false_alarm_budget` is the number of positive rows to one false alarm, such as 100000, "
        "and must be at least 10, but is {}",
        settings.false_alarm_budget());
  }
  if (settings.max_segments() < 0 || settings.max_segments() > limits.max_monitor_segments) {
    return InvalidArgument(
        "`max_segments` must be between 0 and {} (the server's --max-monitor-segments), but is {}",
        limits.max_monitor_segments, settings.max_segments());
  }
  RB_RETURN_IF_ERROR(CompleteDurations(settings));
  return settings;
}

absl::StatusOr<MonitorRules> MonitorRules::From(const v1::MonitorSettings& settings) {
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(settings));
  const Micros window = MicrosOf(settings.window());
  const Micros hold = MicrosOf(settings.hold());
  // A positive feeds the overall alarm and at most one segment's, however many segments there are.
  const double alarms_per_row = settings.max_segments() > 0 ? 2 : 1;
  return MonitorRules{
      .floor = settings.floor(),
      .delta = delta,
      .alarm_threshold = alarms_per_row * static_cast<double>(settings.false_alarm_budget()),
      .window = window,
      .retention = MicrosOf(settings.retention()),
      .waits = {.hold = hold, .wait = MicrosOf(settings.wait()), .cohort = std::min(hold, window)},
      .max_segments = settings.max_segments()};
}

google::protobuf::Timestamp TimestampOf(Micros time) { return ToProto(absl::FromUnixMicros(time)); }

}  // namespace rankbound::server
