#include "server/app/metrics/monitor_metrics.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "server/app/common/names.h"
#include "server/report/monitor_phrases.h"

namespace rankbound::server {
namespace {

using v1::Monitor;
using v1::Reading;

Series::Labels LabelsOf(const Monitor& monitor, const char* key = "",
                        const std::string& value = "") {
  Series::Labels labels = {{"monitor", std::string(IdOf(monitor.name()))}};
  if (!value.empty()) labels.push_back({key, value});
  return labels;
}

// A version has its name in `segment` too, as in ListReadings, so that segment="" means all rows.
Series::Labels LabelsOf(const Monitor& monitor, const Reading& reading) {
  if (reading.version().empty()) return LabelsOf(monitor, "segment", reading.segment());
  Series::Labels labels = LabelsOf(monitor, "segment", reading.version());
  labels.push_back({"version", reading.version()});
  return labels;
}

// With a series for all rows and for each segment and version, unless its reading fails
// `is_defined`.
template <typename Value>
MonitorMetric OfReading(const std::string& name, const char* help, Value value,
                        bool (*is_defined)(const Reading&) = nullptr) {
  return {"monitor_" + name, help, [=](const Monitor& monitor, Series& series) {
            for (const Reading* reading : ReadingsOf(monitor)) {
              if (is_defined != nullptr && !is_defined(*reading)) continue;
              series.Add(LabelsOf(monitor, *reading),
                         static_cast<double>(std::invoke(value, *reading)));
            }
          }};
}

bool HasRecentAuc(const Reading& reading) { return reading.has_recent_auc(); }
bool HasWindowAuc(const Reading& reading) { return reading.has_window_auc(); }
bool HasWindowInterval(const Reading& reading) { return reading.has_window_lower(); }

MonitorMetric OfLimit(const std::string& name, const char* help,
                      std::optional<double> (*value)(const v1::LimitReading&)) {
  return {"monitor_" + name, help, [=](const Monitor& monitor, Series& series) {
            for (const Reading* reading : ReadingsOf(monitor)) {
              for (const v1::LimitReading& limit : reading->limits()) {
                if (!value(limit)) continue;
                Series::Labels labels = LabelsOf(monitor, *reading);
                labels.push_back({"figure", limit.figure()});
                labels.push_back({"side", limit.is_ceiling() ? "ceiling" : "floor"});
                series.Add(std::move(labels), *value(limit));
              }
            }
          }};
}

template <typename Value>
MonitorMetric OfMonitor(const std::string& name, const char* help, Value value) {
  return {"monitor_" + name, help, [=](const Monitor& monitor, Series& series) {
            series.Add(LabelsOf(monitor), static_cast<double>(std::invoke(value, monitor)));
          }};
}

MonitorMetric OfChallenger(const std::string& name, const char* help,
                           std::optional<double> (*value)(const v1::Challenger&)) {
  return {"monitor_" + name, help, [=](const Monitor& monitor, Series& series) {
            for (const v1::Challenger& each : monitor.challengers()) {
              if (value(each))
                series.Add(LabelsOf(monitor, "challenger", each.name()), *value(each));
            }
          }};
}

void AddRowCounts(const Monitor& monitor, Series& series) {
  for (const Reading* reading : ReadingsOf(monitor)) {
    for (const auto& [kind, count] : {std::pair{"positive", reading->positive_count()},
                                      {"negative", reading->negative_count()},
                                      {"unlabelled", reading->unlabelled_count()}}) {
      Series::Labels labels = LabelsOf(monitor, *reading);
      labels.push_back({"class", kind});
      series.Add(std::move(labels), static_cast<double>(count));
    }
  }
}

void AddStates(const Monitor& monitor, Series& series) {
  for (int state = v1::MONITOR_STATE_ALARM; state <= v1::MonitorState_MAX; ++state) {
    const std::string name(v1::MonitorState_Name(state));
    series.Add(
        LabelsOf(monitor, "state", absl::AsciiStrToLower(name.substr(sizeof("MONITOR_STATE")))),
        static_cast<double>(std::count(monitor.states().begin(), monitor.states().end(), state)));
  }
}

std::vector<MonitorMetric> MetricsOfEachReading() {
  using Value = std::optional<double>;
  return {
      OfReading("auc", "Mean AUC of all windows so far.", &Reading::auc,
                [](const Reading& each) { return each.has_auc(); }),
      OfReading("auc_lower", "Lower end of its interval, with provisional windows as they stand.",
                &Reading::lower),
      OfReading("auc_upper", "Upper end of that interval.", &Reading::upper),
      // In this order, a restart during a scrape never looks like an alarm that nobody has seen.
      OfReading("alarm_acknowledged", "1 while an alarm or a shift is on and acknowledged.",
                &Reading::acknowledged),
      OfReading("alarm", "1 while the alarm is on, for the AUC or for a limit.", &Reading::alarm),
      OfReading("auc_alarm", "1 while the AUC is found to have fallen below the floor.",
                &Reading::auc_alarm),
      OfLimit("limit_alarm", "1 while the figure is found to have passed its limit.",
              [](const auto& each) { return Value(each.alarm() ? 1 : 0); }),
      OfLimit("limit", "The floor or the ceiling of a figure other than the AUC.",
              [](const auto& each) { return Value(each.limit()); }),
      OfLimit("limit_recent_value", "The figure in the latest windows that have their labels.",
              [](const auto& each) {
                return each.has_recent_value() ? Value(each.recent_value()) : std::nullopt;
              }),
      OfReading("score_shift", "1 while the scores are found to have moved from the reference.",
                &Reading::has_score_shift),
      OfReading("has_reference", "1 once there is a reference to compare the scores with.",
                &Reading::has_reference),
      OfReading("suspected_fall", "1 while a fall is suspected, and has not fired the alarm.",
                &Reading::suspected_fall),
      OfReading("selective_labels", "1 while the labels follow the score.",
                &Reading::selective_labels),
      OfReading("missing_scores", "Rows that came without a score, and still have none.",
                &Reading::missing_score_count),
      OfReading(
          "segment_floor", "The floor of a segment or a version.", &Reading::floor,
          [](const Reading& each) { return !each.segment().empty() || !each.version().empty(); }),
      OfReading(
          "alarm_timestamp_seconds", "Prediction time at which the alarm fired.",
          [](const Reading& reading) { return reading.alarm_time().seconds(); },
          [](const Reading& each) { return each.alarm(); }),
      OfReading("warning", "1 while the AUC is found to have fallen below the warning level.",
                &Reading::warning),
      OfReading("recent_auc", "Mean AUC of the latest windows.", &Reading::recent_auc,
                HasRecentAuc),
      OfReading("recent_auc_lower", "Lower bound for the latest windows.", &Reading::recent_lower,
                HasRecentAuc),
      OfReading("recent_auc_upper", "Upper bound for the latest windows.", &Reading::recent_upper,
                HasRecentAuc),
      OfReading(
          "recent_end_timestamp_seconds", "Prediction time of the last row of those windows.",
          [](const Reading& each) { return each.recent_end().seconds(); }, HasRecentAuc),
      OfReading("labelled_ratio", "Share of rows that have their label.", &Reading::labelled_share,
                [](const Reading& each) { return each.has_labelled_share(); }),
      OfReading("window_auc", "AUC of the last complete window.", &Reading::window_auc,
                HasWindowAuc),
      OfReading("window_auc_lower", "Lower bound for the last complete window.",
                &Reading::window_lower, HasWindowInterval),
      OfReading("window_auc_upper", "Upper bound for the last complete window.",
                &Reading::window_upper, HasWindowInterval),
      OfReading("window_flagged_ratio", "Share of rows flagged in the last complete window.",
                &Reading::window_share_flagged,
                [](const Reading& each) { return each.has_window_share_flagged(); }),
      // No counter: a label that is corrected, or comes late, lowers the count of a class.
      {"monitor_rows", "Rows that no longer wait.", AddRowCounts}};
}

std::vector<MonitorMetric> MetricsOfTheWholeMonitor() {
  using Value = std::optional<double>;
  return {
      {"monitor_state", "1 while the monitor is in this state. Several can apply.", AddStates},
      OfChallenger(
          "lead", "A challenger's AUC less the champion's.",
          [](const auto& each) { return each.has_lead() ? Value(each.lead()) : std::nullopt; }),
      OfChallenger("lead_lower", "Lower bound on the lead.",
                   [](const auto& each) { return Value(each.guaranteed().lower()); }),
      OfChallenger("lead_upper", "Upper bound on the lead.",
                   [](const auto& each) { return Value(each.guaranteed().upper()); }),
      OfChallenger("switch_verdict",
                   "1 to switch to the challenger, -1 to keep the champion, else 0.",
                   [](const auto& each) {
                     return Value(each.verdict() == v1::SWITCH_VERDICT_SWITCH ? 1
                                  : each.verdict() == v1::SWITCH_VERDICT_KEEP ? -1
                                                                              : 0);
                   }),
      OfMonitor("floor", "The AUC of all rows below which the alarm fires.",
                [](const Monitor& monitor) { return monitor.settings().floor(); }),
      OfMonitor("guaranteed", "0 while the rows have weights and no largest weight is stated.",
                [](const Monitor& monitor) { return !LacksWeightCap(monitor); }),
      OfMonitor("untracked_rows_total", "Rows whose segment or version was one too many.",
                &Monitor::untracked_count),
      OfMonitor("final_auc_lower", "Lower bound from final windows, which holds at all times.",
                [](const Monitor& monitor) { return monitor.final_guaranteed().lower(); }),
      OfMonitor("final_auc_upper", "Upper bound from final windows, which holds at all times.",
                [](const Monitor& monitor) { return monitor.final_guaranteed().upper(); }),
      OfMonitor("pending_rows", "Rows that wait for their label.", &Monitor::pending_count),
      OfMonitor("late_rows_total", "Rows that fell outside the retention.", &Monitor::late_count),
      OfMonitor("unmatched_rows", "Labels and challengers' scores that match no score.",
                &Monitor::unmatched_count),
      OfMonitor("undelivered_messages", "Messages that the webhook has not taken.",
                &Monitor::undelivered_count),
      OfMonitor("conflicts_total", "Rows that contradicted an earlier one.",
                &Monitor::conflict_count),
      OfMonitor("wait_seconds", "How long a score waits for its label.",
                [](const Monitor& monitor) { return monitor.settings().wait().seconds(); }),
      OfMonitor("last_label_timestamp_seconds",
                "When a label last came; before any, the monitor's creation.",
                [](const Monitor& monitor) {
                  return (monitor.has_last_label_time() ? monitor.last_label_time()
                                                        : monitor.create_time())
                      .seconds();
                })};
}

}  // namespace

const std::vector<MonitorMetric>& MonitorMetrics() {
  static const auto& metrics = *new auto([] {
    std::vector<MonitorMetric> all = MetricsOfEachReading();
    for (MonitorMetric& metric : MetricsOfTheWholeMonitor()) all.push_back(std::move(metric));
    return all;
  }());
  return metrics;
}

}  // namespace rankbound::server
