#include "server/app/monitor/rules.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/monitor/monitor_row.h"
#include "server/app/common/conversions.h"
#include "server/app/common/gates.h"
#include "server/app/common/names.h"

namespace rankbound::server {
namespace {

using google::protobuf::Duration;
using google::protobuf::util::TimeUtil;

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
  RB_RETURN_IF_ERROR(CheckDuration("`silence`", settings.silence()));
  const Micros window = settings.has_window() ? MicrosOf(settings.window()) : kDay;
  const Micros hold = MicrosOf(settings.hold());
  const Micros wait = settings.has_wait() ? MicrosOf(settings.wait()) : std::max(hold, kDay);
  if (window < kSecond) return InvalidArgument("`window` must be at least one second");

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
  FillInSilence(settings);
  return absl::OkStatus();
}

absl::Status CheckChallengers(const v1::MonitorSettings& settings) {
  const auto& names = settings.challengers();
  if (names.size() > kMostChallengers) {
    return InvalidArgument("a monitor can have {} `challengers`, and these would be {}",
                           kMostChallengers, names.size());
  }
  for (const std::string& name : names) {
    if (name.find('/') != std::string::npos || !ResourceName("challengers", name).ok()) {
      return InvalidArgument(
          "{} cannot be one of the `challengers`; use 1 to 63 letters, digits, dots, hyphens and "
          "underscores",
          Quoted(name));
    }
    if (std::count(names.begin(), names.end(), name) > 1) {
      return InvalidArgument("{} is among the `challengers` twice", Quoted(name));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckScoreSettings(const v1::MonitorSettings& settings) {
  if (std::isnan(settings.threshold())) return InvalidArgument("`threshold` is not a number");
  if (settings.shift_size() != 0 && !(settings.shift_size() > 1 && settings.shift_size() <= 1e6)) {
    return InvalidArgument(
        "`shift_size` is {}, but must be a factor above 1, such as 2.5, or 0 to turn it off",
        settings.shift_size());
  }
  const auto is_a_weight = [](double cap) { return cap > 0 && cap <= 1e30; };
  if ((settings.has_max_weight() && !is_a_weight(settings.max_weight())) ||
      (settings.has_max_positive_weight() &&
       !(settings.has_max_weight() && is_a_weight(settings.max_positive_weight())))) {
    return InvalidArgument(
        "`max_weight` must be finite and above 0, and so must `max_positive_weight`, which needs "
        "it");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<FigureLimit>> LimitsOf(const v1::MonitorSettings& settings) {
  RB_ASSIGN_OR_RETURN(const Gates gates, ParseGates(settings.require()));
  std::vector<FigureLimit> limits;
  for (const auto& [id, gate] : gates) {
    const size_t place = std::ranges::find(FigureLimit::kIds, id) - FigureLimit::kIds.begin();
    if (place == FigureLimit::kIds.size()) {
      return InvalidArgument(
          "`require` names {}, but a monitor takes only {}; for the AUC use `floor`", Quoted(id),
          fmt::join(FigureLimit::kIds, ", "));
    }
    const auto figure = static_cast<FigureLimit::Figure>(place);
    const bool is_share = figure != FigureLimit::Figure::kObservedOverExpected;
    if (is_share && !settings.has_threshold())
      return InvalidArgument("a limit on the {} needs a `threshold`", id);
    limits.push_back({figure, gate.threshold, gate.is_ceiling});
    if (gate.ceiling) limits.push_back({figure, *gate.ceiling, /*is_ceiling=*/true});
    if (gate.threshold >= 1e-9 && limits.back().value <= (is_share ? 1 - 1e-9 : 1e6)) continue;
    return InvalidArgument("a limit on the {} must lie {}", id,
                           is_share ? "strictly between 0 and 1" : "above 0, and below a million");
  }
  return limits;
}

absl::StatusOr<v1::MonitorSettings> CompleteSettings(v1::MonitorSettings settings,
                                                     const Limits& limits) {
  if (!settings.has_floor()) {
    settings.set_floor(0.5);
    settings.set_floor_from_stream(true);
  }
  if (!settings.has_shift_size()) settings.set_shift_size(2.5);
  if (!settings.has_confidence()) settings.set_confidence(kDefaultConfidence);
  if (!settings.has_false_alarm_budget()) settings.set_false_alarm_budget(100'000);
  if (!(settings.floor() > 0 && settings.floor() < 1)) {
    return InvalidArgument("`floor` must be an AUC strictly between 0 and 1, but is {}",
                           settings.floor());
  }
  if (settings.has_warning_level() &&
      !(settings.warning_level() > settings.floor() && settings.warning_level() < 1)) {
    return InvalidArgument("`warning_level` must lie above the floor, {}, and below 1, but is {}",
                           settings.floor(), settings.warning_level());
  }
  RB_RETURN_IF_ERROR(CheckChallengers(settings));
  RB_RETURN_IF_ERROR(CheckScoreSettings(settings));
  RB_RETURN_IF_ERROR(LimitsOf(settings).status());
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

void FillInSilence(v1::MonitorSettings& settings) {
  if (settings.has_silence()) return;
  *settings.mutable_silence() = TimeUtil::MicrosecondsToDuration(std::min(
      2 * MicrosOf(settings.window()) + std::min(MicrosOf(settings.wait()), kDay), 3660 * kDay));
}

WeightCaps WeightCaps::Of(const v1::MonitorSettings& settings) {
  if (!settings.has_max_weight()) return {};
  return {settings.max_weight(), settings.has_max_positive_weight() ? settings.max_positive_weight()
                                                                    : settings.max_weight()};
}

absl::Status WeightCaps::Check(const MonitorRow& row) const {
  const double cap = row.label == MonitorRow::Label::kPositive ? of_positives : of_others;
  if (row.weight <= cap) return absl::OkStatus();
  return InvalidArgument(
      "the weight {:g} is above the monitor's `{}` of {:g}; correct the weight, or update the "
      "monitor with a larger one",
      row.weight, cap == of_others ? "max_weight" : "max_positive_weight", cap);
}

absl::StatusOr<MonitorRules> MonitorRules::From(const stored::MonitorState& record) {
  const v1::MonitorSettings& settings = record.monitor().settings();
  const stored::Book& book = record.book();
  RB_ASSIGN_OR_RETURN(std::vector<FigureLimit> limits, LimitsOf(settings));
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(settings));
  if (MicrosOf(settings.window()) < kSecond) return absl::DataLossError("a monitor has no window");
  return MonitorRules{
      .delta = delta,
      .window = MicrosOf(settings.window()),
      .wait = MicrosOf(settings.wait()),
      .hold = MicrosOf(settings.hold()),
      .retention = MicrosOf(settings.retention()),
      .silence = MicrosOf(settings.silence()),
      .max_segments = settings.max_segments(),
      .challengers = std::max(settings.challengers_size(), book.challenger_places_size()),
      .unlabelled_as_negative = settings.unlabelled_as_negative(),
      .threshold = settings.has_threshold() ? std::optional(settings.threshold()) : std::nullopt,
      .limits = std::move(limits),
      .shift_size = settings.shift_size(),
      .labels_complete_time = MicrosOfTimestamp(record.monitor().labels_complete_time()),
      .labels_complete_stated =
          record.monitor().has_labels_complete_time() ? book.labels_complete_stated() : -1};
}

Micros MicrosOfTimestamp(const google::protobuf::Timestamp& time) {
  return std::clamp<int64_t>(time.seconds(), 0, kEndOfTime / kSecond) * kSecond +
         time.nanos() / 1000;
}

google::protobuf::Timestamp TimestampOf(Micros time) { return ToProto(absl::FromUnixMicros(time)); }

}  // namespace rankbound::server
