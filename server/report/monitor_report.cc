#include "server/report/monitor_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/status.h"
#include "core/table/text.h"
#include "server/report/phrases.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string EstimateText(bool is_defined, double auc, Interval interval) {
  return is_defined ? fmt::format("{} ({})", Rounded(auc), RangeText(interval, 3)) : "undefined";
}

std::string AucSoFar(const v1::Reading& reading) {
  return EstimateText(reading.has_auc(), reading.auc(), {reading.lower(), reading.upper()});
}

std::string ShareText(bool is_defined, double share) {
  return is_defined ? Rounded(100 * share, 1) + "%" : "";
}

// Ends the row with the reading's alarm.
void AddReadingRow(const std::vector<std::string>& cells, const v1::Reading& reading,
                   v1::TextTable& table) {
  v1::TextRow& row = *table.add_rows();
  row.mutable_cells()->Add(cells.begin(), cells.end());
  row.add_cells(!reading.alarm() ? "off" : reading.acknowledged() ? "acknowledged" : "ON");
  if (reading.alarm()) row.set_tone(v1::TONE_BAD);
}

// All rows together, then each segment.
std::vector<const v1::Reading*> ReadingsOf(const v1::Monitor& monitor) {
  std::vector<const v1::Reading*> readings = {&monitor.overall()};
  for (const v1::Reading& reading : monitor.segments()) readings.push_back(&reading);
  return readings;
}

v1::TextTable TotalsTable(const std::vector<const v1::Reading*>& readings) {
  v1::TextTable table =
      HeadedTable({{"Rows", "AUC so far", "Positives", "Negatives", "Labelled", "Alarm"}});
  for (const v1::Reading* reading : readings) {
    AddReadingRow({reading->segment().empty() ? "all" : reading->segment(), AucSoFar(*reading),
                   WithCommas(reading->positive_count()), WithCommas(reading->negative_count()),
                   ShareText(reading->has_labelled_share(), reading->labelled_share())},
                  *reading, table);
  }
  return table;
}

v1::TextTable OverviewOf(const v1::Monitor& monitor) {
  v1::TextTable table = TotalsTable({&monitor.overall()});
  table.mutable_headings()->DeleteSubrange(0, 1);
  table.mutable_rows(0)->mutable_cells()->DeleteSubrange(0, 1);
  return table;
}

void SetAlarmBadge(std::vector<const v1::Reading*> readings, v1::View& view) {
  std::erase_if(readings, [](const v1::Reading* reading) { return !reading->alarm(); });
  const bool all_seen =
      std::all_of(readings.begin(), readings.end(),
                  [](const v1::Reading* reading) { return reading->acknowledged(); });
  view.set_badge(readings.empty() ? "no alarm" : all_seen ? "alarm, acknowledged" : "alarm");
  view.set_tone(readings.empty() ? v1::TONE_GOOD : v1::TONE_BAD);
}

std::string AlarmSentences(const v1::Monitor& monitor) {
  std::string words;
  for (const v1::Reading* reading : ReadingsOf(monitor)) {
    if (!reading->alarm()) continue;
    words += fmt::format(
        "ALARM{} since {} UTC: the AUC{} has fallen below {}. ",
        reading->acknowledged() ? " (acknowledged)" : "", TimeAsText(reading->alarm_time()),
        reading->segment().empty() ? "" : " of segment " + Quoted(reading->segment()),
        reading->floor());
  }
  return words;
}

}  // namespace

std::string SummaryOf(const v1::Monitor& monitor) {
  const v1::Reading& overall = monitor.overall();
  if (!overall.has_auc()) {
    return fmt::format("No AUC yet: {} have entered, with {} more waiting.",
                       ClassCountsText(overall.positive_count(), overall.negative_count()),
                       WithCommas(monitor.pending_count()));
  }
  const std::string alarms = AlarmSentences(monitor);
  if (overall.alarm()) {
    return fmt::format("{}The AUC so far, {}, mixes the rows before and after the fall.", alarms,
                       Rounded(overall.auc()));
  }
  const int decimals = DecimalsFor({overall.lower(), overall.upper()});
  return fmt::format(
      "{}AUC so far {}. If it has not changed, then with {} confidence it is between {} and {}, "
      "however often you look.",
      alarms.empty() ? "No alarm. " : alarms, Rounded(overall.auc(), decimals),
      Percent(monitor.settings().confidence()), RoundedDown(overall.lower(), decimals),
      RoundedUp(overall.upper(), decimals));
}

std::string AlarmPromiseOf(const v1::MonitorSettings& settings) {
  return fmt::format(
      "While the AUC{} is at least {}, expect at most one false alarm in {} positive rows.",
      settings.max_segments() > 0 ? " of all rows and of each segment" : "", settings.floor(),
      WithCommas(settings.false_alarm_budget()));
}

v1::View ViewOf(const v1::Monitor& monitor) {
  const std::vector<const v1::Reading*> readings = ReadingsOf(monitor);
  v1::View view;
  SetAlarmBadge(readings, view);
  *view.mutable_overview() = OverviewOf(monitor);
  AddSection("", TotalsTable(readings), *view.mutable_sections())
      .set_text(fmt::format("Rows not counted here: {} waiting, {} late, {} in conflict.",
                            WithCommas(monitor.pending_count()), WithCommas(monitor.late_count()),
                            WithCommas(monitor.conflict_count())));
  v1::Section& promise = AddSection("What the alarm promises", {}, *view.mutable_sections());
  promise.set_text(monitor.alarm_promise() + " That assumes:");
  *promise.mutable_items() = monitor.alarm_assumptions();
  return view;
}

v1::TextTable TableOf(const v1::ListReadingsResponse& response) {
  v1::TextTable table = HeadedTable(
      {{"Window (UTC)", "Its AUC", "Positives", "Negatives", "Labelled", "AUC so far", "Alarm"}});
  for (const v1::Reading& reading : response.readings()) {
    AddReadingRow(
        {TimeAsText(reading.window_start()) + (reading.window_complete() ? "" : " (open)"),
         EstimateText(reading.has_window_auc(), reading.window_auc(),
                      {reading.window_lower(), reading.window_upper()}),
         WithCommas(reading.window_positive_count()), WithCommas(reading.window_negative_count()),
         ShareText(reading.has_window_labelled_share(), reading.window_labelled_share()),
         AucSoFar(reading)},
        reading, table);
  }
  return table;
}

std::string SummaryOf(const v1::AppendResponse& response) {
  std::string text =
      fmt::format("Rows: {} accepted, {} known already, {} late, {} in conflict.",
                  WithCommas(response.accepted_count()), WithCommas(response.duplicate_count()),
                  WithCommas(response.late_count()), WithCommas(response.conflict_count()));
  if (response.conflicting_ids().empty()) return text;
  return fmt::format("{} The ids in conflict include {}.", text,
                     QuotedList(Sentences(response.conflicting_ids())));
}

std::vector<std::string> WarningsOf(const v1::AppendResponse& response) {
  std::vector<std::string> warnings;
  if (response.late_count() > 0) {
    warnings.push_back(fmt::format(
        "Rows that came after their turn, and are in no figure: {}. A monitor with a longer `wait` "
        "(for labels) or `hold` (for scores out of order) would take them.",
        WithCommas(response.late_count())));
  }
  if (response.conflict_count() > 0) {
    warnings.push_back(fmt::format(
        "Rows that contradict the score or label known for their id, and were not applied: {}.",
        WithCommas(response.conflict_count())));
  }
  return warnings;
}

}  // namespace rankbound::server
