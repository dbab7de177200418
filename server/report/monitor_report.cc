#include "server/report/monitor_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/table/text.h"
#include "server/report/monitor_phrases.h"
#include "server/report/phrases.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string AucSoFar(const v1::Reading& reading) {
  return EstimateText(reading.has_auc(), reading.auc(), reading.lower(), reading.upper());
}

std::string RecentAucCell(const v1::Reading& reading, bool is_old) {
  if (!is_old || !reading.has_recent_auc()) return RecentAucText(reading);
  const std::string time = TimeAsText(reading.recent_end());
  return RecentAucText(reading) + " as of " + time.substr(0, time.find(' '));
}

std::string ShareText(bool is_defined, double share) {
  // Rounded down, so that one missing label in thousands does not read as 100%.
  return is_defined ? RoundedDown(100 * share + 1e-9, 1) + "%" : "";
}

// It stands beside AUCs, so it names any other figure that has fired.
std::string FiredFiguresText(const v1::Reading& reading) {
  std::vector<std::string> figures;
  for (const v1::LimitReading& limit : reading.limits()) {
    if (limit.alarm()) figures.push_back(MonitoredFigureText(limit.figure()));
  }
  if (figures.empty()) return "";
  return fmt::format(" ({}{})", reading.auc_alarm() ? "AUC, " : "", fmt::join(figures, ", "));
}

std::string AlarmCell(const v1::Reading& reading) {
  std::vector<std::string> parts;
  if (reading.alarm()) {
    const char* state = reading.restarted()      ? "fired"
                        : reading.acknowledged() ? "acknowledged"
                                                 : "ON";
    parts.push_back(state + FiredFiguresText(reading));
  }
  for (const auto& [applies, text] : {std::pair{reading.suspected_fall(), "suspected fall"},
                                      {reading.has_score_shift(), "score shift"},
                                      {reading.warning() && !reading.alarm(), "warning"},
                                      {reading.selective_labels(), "selective labels"},
                                      {reading.restarted(), "restarted since"},
                                      {reading.window_waiting(), "waiting for labels"}}) {
    if (applies) parts.emplace_back(text);
  }
  return parts.empty() ? "off" : fmt::to_string(fmt::join(parts, ", "));
}

void AddReadingRow(const std::vector<std::string>& cells, const std::string& alarm, bool is_bad,
                   v1::TextTable& table) {
  v1::TextRow& row = *table.add_rows();
  row.mutable_cells()->Add(cells.begin(), cells.end());
  row.add_cells(alarm);
  if (is_bad) row.set_tone(v1::TONE_BAD);
}

std::vector<std::string> After(std::string first, std::vector<std::string> cells) {
  cells.insert(cells.begin(), std::move(first));
  return cells;
}

std::vector<std::string> TotalsHeadings() {
  return {"Recent AUC", "AUC so far", "Positives", "Negatives", "Labelled"};
}

std::vector<std::string> TotalsOf(const v1::Monitor& monitor, const v1::Reading& reading) {
  const bool is_old = AgeOfRecentAuc(monitor, reading) > 0 || reading.silent() ||
                      std::ranges::count(monitor.states(), v1::MONITOR_STATE_NO_RECENT_ROWS) > 0;
  return {RecentAucCell(reading, is_old), AucSoFar(reading), WithCommas(reading.positive_count()),
          WithCommas(reading.negative_count()),
          ShareText(reading.has_labelled_share(), reading.labelled_share())};
}

std::string RowsCell(const v1::Reading& reading) {
  if (!reading.version().empty()) return "version " + reading.version();
  return reading.segment().empty() ? "all" : reading.segment();
}

v1::TextTable TrackTable(const v1::Monitor& monitor) {
  const bool has_own_floors = monitor.settings().floor_from_stream();
  std::vector<std::string> headings = After("Rows", TotalsHeadings());
  if (has_own_floors) headings.emplace_back("Floor");
  headings.emplace_back("Alarm");
  v1::TextTable table = HeadedTable({headings});
  for (const v1::Reading* reading : ReadingsOf(monitor)) {
    std::vector<std::string> cells = After(RowsCell(*reading), TotalsOf(monitor, *reading));
    if (has_own_floors)
      cells.push_back(reading->has_floor_taken_time() ? Rounded(reading->floor()) : "not yet");
    AddReadingRow(cells, AlarmCell(*reading), HasFired(*reading), table);
  }
  return table;
}

std::string MonitorLimitText(const v1::LimitReading& limit) {
  return (limit.is_ceiling() ? "at most " : "at least ") + Brief(limit.limit());
}

v1::TextTable LimitTable(const v1::Monitor& monitor) {
  v1::TextTable table = HeadedTable({{"Rows", "Figure", "Limit", "Recent value", "Alarm"}});
  for (const v1::Reading* reading : ReadingsOf(monitor)) {
    for (const v1::LimitReading& limit : reading->limits()) {
      AddReadingRow(
          {RowsCell(*reading), MonitoredFigureText(limit.figure()), MonitorLimitText(limit),
           limit.has_recent_value() ? Rounded(limit.recent_value()) : "none yet"},
          !limit.alarm()            ? "off"
          : reading->acknowledged() ? "acknowledged"
                                    : "ON",
          limit.alarm(), table);
    }
  }
  return table;
}

std::string UncountedRowsText(const v1::Monitor& monitor) {
  return fmt::format(
      "Rows in neither class: {} waiting for a label, {} with no label at the end of the wait, {} "
      "without a score, {} too late, and {} in conflict with earlier rows.",
      WithCommas(monitor.pending_count()), WithCommas(monitor.overall().unlabelled_count()),
      WithCommas(monitor.overall().missing_score_count()), WithCommas(monitor.late_count()),
      WithCommas(monitor.conflict_count()));
}

std::string BadgeOf(const v1::Monitor& monitor) {
  const auto readings = ReadingsOf(monitor);
  const bool is_acknowledged = std::ranges::none_of(
      readings, [](const v1::Reading* each) { return HasFired(*each) && !each->acknowledged(); });
  switch (monitor.state()) {
    case v1::MONITOR_STATE_ALARM:
      return is_acknowledged ? "alarm, acknowledged" : "alarm";
    case v1::MONITOR_STATE_SCORE_SHIFT:
      return is_acknowledged ? "score shift, acknowledged" : "score shift";
    case v1::MONITOR_STATE_SELECTIVE_LABELS:
      return "selective labels";
    case v1::MONITOR_STATE_SUSPECTED_FALL:
      return "suspected fall";
    case v1::MONITOR_STATE_WARNING:
      return "warning";
    case v1::MONITOR_STATE_STALE_LABELS:
      return "stale labels";
    case v1::MONITOR_STATE_NO_RECENT_ROWS:
      return "no recent rows";
    case v1::MONITOR_STATE_OK:
      return "no alarm";
    default:
      return "too little data";
  }
}

std::string LabelledPromise(const v1::Monitor& monitor) {
  const v1::MonitorSettings& settings = monitor.settings();
  const bool has_segments = settings.max_segments() > 0;
  const bool has_versions = !monitor.versions().empty();
  std::string limits;
  for (const v1::LimitReading& limit : monitor.overall().limits())
    limits += fmt::format(" and the {} is {}", MonitoredFigureText(limit.figure()),
                          MonitorLimitText(limit));
  return fmt::format(
      "{}While the AUC{} in each window is at least {}{}, expect at most one false alarm in {} "
      "positive rows{}.",
      settings.floor_from_stream() ? "The floor is taken from the first final windows. " : "",
      has_segments && has_versions ? " of all rows, of each segment and of each version"
      : has_segments               ? " of all rows and of each segment"
      : has_versions               ? " of all rows and of each version"
                                   : "",
      settings.floor_from_stream() ? "its floor" : Brief(settings.floor()), limits,
      WithCommas(settings.false_alarm_budget()), limits.empty() ? "" : ", from these together");
}

std::string WindowCell(const v1::Reading& reading) {
  return TimeAsText(reading.window_start()) + (reading.window_final() ? "" : " (provisional)");
}

std::string WindowAucCell(const v1::Reading& reading) {
  if (reading.window_selective() && reading.has_window_auc_at_least()) {
    return fmt::format("{} (selective labels)",
                       RangeText({reading.window_auc_at_least(), reading.window_auc_at_most()}, 3));
  }
  if (reading.window_waiting()) {
    const std::string due = "labels due by " + TimeAsText(reading.window_wait_end());
    return reading.has_window_auc() ? Rounded(reading.window_auc()) + " so far, " + due : due;
  }
  if (!reading.has_window_auc()) {
    const bool has_both =
        reading.window_positive_count() > 0 && reading.window_negative_count() > 0;
    if (has_both) return reading.window_final() ? "none" : "none yet";
    return reading.window_positive_count() + reading.window_negative_count() > 0 ? "one class only"
                                                                                 : "no labels";
  }
  return EstimateText(true, reading.window_auc(), reading.window_lower(), reading.window_upper());
}

std::string LeadCell(const v1::Reading& reading, const std::string& challenger) {
  const auto found = std::ranges::find(reading.leads(), challenger, &v1::RecentLead::challenger);
  if (found == reading.leads().end()) return "";
  return (found->lead() > 0 ? "+" : "") + Rounded(found->lead());
}

// Each cell with its heading. Which there are follows from the settings alone, so that the pages of
// one list fit together.
std::vector<std::pair<std::string, std::string>> CellsOfWindow(
    const v1::Reading& reading, const v1::MonitorSettings& settings) {
  const int64_t age = reading.window_start().seconds() - reading.recent_end().seconds();
  std::vector<std::pair<std::string, std::string>> cells = {
      {"Window (UTC)", WindowCell(reading)},
      {"Its AUC", WindowAucCell(reading)},
      {"Positives", WithCommas(reading.window_positive_count())},
      {"Negatives", WithCommas(reading.window_negative_count())},
      {"Labelled", ShareText(reading.has_window_labelled_share(), reading.window_labelled_share())},
      {"Recent AUC", RecentAucCell(reading, age > (reading.window_waiting() ? 0 : 86'400))},
      {"AUC so far", AucSoFar(reading)}};
  if (settings.has_threshold()) {
    cells.emplace_back(
        "Flagged", ShareText(reading.has_window_share_flagged(), reading.window_share_flagged()));
  }
  for (const v1::LimitReading& limit : reading.limits()) {
    const std::string heading = "Recent " + MonitoredFigureText(limit.figure());
    if (heading == cells.back().first) continue;  // The other end of a range.
    const bool is_known = limit.has_recent_value() && !reading.window_waiting();
    cells.emplace_back(heading, is_known ? Rounded(limit.recent_value()) : "");
  }
  if (!TrackText(reading).empty()) return cells;
  for (const std::string& name : settings.challengers())
    cells.emplace_back("Recent lead of " + name, LeadCell(reading, name));
  return cells;
}

}  // namespace

std::string AlarmPromiseOf(const v1::Monitor& monitor) {
  std::string promise =
      LacksWeightCap(monitor)
          ? "The alarm has no limit on its false alarms until `max_weight` is stated."
          : LabelledPromise(monitor);
  if (monitor.settings().shift_size() == 0) return promise;
  return fmt::format(
      "{} While the odds of each watched share of the scores stay within a factor of {} of the "
      "reference, expect at most one false report of a shift in 10,000 windows.",
      promise, Brief(monitor.settings().shift_size()));
}

v1::View ViewOf(const v1::Monitor& monitor) {
  const bool has_fired = monitor.state() == v1::MONITOR_STATE_ALARM ||
                         std::ranges::count(monitor.states(), v1::MONITOR_STATE_SCORE_SHIFT) > 0;
  v1::View view;
  view.set_badge(BadgeOf(monitor));
  view.set_tone(has_fired                                 ? v1::TONE_BAD
                : monitor.state() == v1::MONITOR_STATE_OK ? v1::TONE_GOOD
                                                          : v1::TONE_UNSURE);
  std::vector<std::string> headings = TotalsHeadings();
  headings.emplace_back("State");
  *view.mutable_overview() = HeadedTable({headings});
  AddReadingRow(TotalsOf(monitor, monitor.overall()),
                view.badge() == "alarm" ? "ALARM" : view.badge(), has_fired,
                *view.mutable_overview());
  Sections& sections = *view.mutable_sections();
  AddSection("", TrackTable(monitor), sections).set_text(UncountedRowsText(monitor));
  if (!monitor.overall().limits().empty()) AddSection("Limits", LimitTable(monitor), sections);
  v1::Section& promise = AddSection("What the alarm promises", {}, sections);
  promise.set_text(monitor.alarm_promise() + " That assumes:");
  *promise.mutable_items() = monitor.alarm_assumptions();
  return view;
}

v1::TextTable TableOf(const v1::ListReadingsResponse& response,
                      const v1::MonitorSettings& settings) {
  v1::TextTable table;
  const v1::Reading first = response.readings().empty() ? v1::Reading() : response.readings(0);
  for (const auto& [heading, cell] : CellsOfWindow(first, settings)) table.add_headings(heading);
  table.add_headings("Alarm");
  for (const v1::Reading& reading : response.readings()) {
    std::vector<std::string> cells;
    for (auto& [heading, cell] : CellsOfWindow(reading, settings)) cells.push_back(std::move(cell));
    AddReadingRow(cells, AlarmCell(reading), HasFired(reading), table);
  }
  return table;
}

std::string WaitingNoteOn(const v1::ListReadingsResponse& response) {
  std::vector<google::protobuf::Timestamp> ends;
  for (const v1::Reading& reading : response.readings()) {
    if (reading.window_waiting()) ends.push_back(reading.window_wait_end());
  }
  if (ends.empty()) return "";
  const auto [first, last] = std::ranges::minmax(ends, {}, &google::protobuf::Timestamp::seconds);
  return fmt::format(
      "{} still {} for labels, so it is not known how the model did there. The labels are due {} "
      "UTC.",
      CountText(std::ssize(ends), "window"), ends.size() == 1 ? "waits" : "wait",
      first.seconds() == last.seconds()
          ? "by " + TimeAsText(last)
          : fmt::format("between {} and {}", TimeAsText(first), TimeAsText(last)));
}

std::string SentenceOf(const v1::Acknowledgement& acknowledgement) {
  return fmt::format("{} at {} UTC.", acknowledgement.restart() ? "Restarted" : "Acknowledged",
                     TimeAsText(acknowledgement.time()));
}

std::string SummaryOf(const v1::AppendResponse& response) {
  std::string text =
      fmt::format("Rows: {} accepted, {} known already, {} late, {} in conflict.",
                  WithCommas(response.accepted_count()), WithCommas(response.duplicate_count()),
                  WithCommas(response.late_count()), WithCommas(response.conflict_count()));
  if (response.corrected_count() > 0) {
    text += fmt::format(" Labels corrected: {}.", WithCommas(response.corrected_count()));
  }
  if (response.missing_score_count() > 0) {
    text += fmt::format(" Rows without a score: {}.", WithCommas(response.missing_score_count()));
  }
  if (response.conflicting_ids().empty()) return text;
  return fmt::format("{} The ids in conflict include {}.", text,
                     QuotedList(Sentences(response.conflicting_ids())));
}

}  // namespace rankbound::server
