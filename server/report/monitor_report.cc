#include "server/report/monitor_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/status.h"
#include "core/table/text.h"
#include "server/report/phrases.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

// From the least urgent to the most.
enum class Alarm { kOff, kAcknowledged, kOn };

Alarm AlarmOf(const v1::Reading& reading) {
  if (!reading.alarm()) return Alarm::kOff;
  return reading.acknowledged() ? Alarm::kAcknowledged : Alarm::kOn;
}

std::string EstimateText(bool is_defined, double auc, Interval interval) {
  return is_defined ? fmt::format("{} ({})", Rounded(auc), RangeText(interval, 3)) : "undefined";
}

std::string AucSoFar(const v1::Reading& reading) {
  return EstimateText(reading.has_auc(), reading.auc(), {reading.lower(), reading.upper()});
}

std::string ShareText(bool is_defined, double share) {
  return is_defined ? Rounded(100 * share, 1) + "%" : "";
}

// Ends the row with the state of an alarm.
void AddReadingRow(const std::vector<std::string>& cells, Alarm alarm, v1::TextTable& table) {
  v1::TextRow& row = *table.add_rows();
  row.mutable_cells()->Add(cells.begin(), cells.end());
  row.add_cells(alarm == Alarm::kOff ? "off" : alarm == Alarm::kOn ? "ON" : "acknowledged");
  if (alarm != Alarm::kOff) row.set_tone(v1::TONE_BAD);
}

// All rows together, then each segment.
std::vector<const v1::Reading*> ReadingsOf(const v1::Monitor& monitor) {
  std::vector<const v1::Reading*> readings = {&monitor.overall()};
  for (const v1::Reading& reading : monitor.segments()) readings.push_back(&reading);
  return readings;
}

std::vector<std::string> After(std::string first, std::vector<std::string> cells) {
  cells.insert(cells.begin(), std::move(first));
  return cells;
}

std::vector<std::string> TotalsHeadings() {
  return {"AUC so far", "Positives", "Negatives", "Labelled", "Alarm"};
}

std::vector<std::string> TotalsOf(const v1::Reading& reading) {
  return {AucSoFar(reading), WithCommas(reading.positive_count()),
          WithCommas(reading.negative_count()),
          ShareText(reading.has_labelled_share(), reading.labelled_share())};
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
  v1::TextTable totals = HeadedTable({After("Rows", TotalsHeadings())});
  Alarm worst = Alarm::kOff;
  for (const v1::Reading* reading : ReadingsOf(monitor)) {
    const std::string rows = reading->segment().empty() ? "all" : reading->segment();
    AddReadingRow(After(rows, TotalsOf(*reading)), AlarmOf(*reading), totals);
    worst = std::max(worst, AlarmOf(*reading));
  }
  v1::View view;
  view.set_badge(worst == Alarm::kOff  ? "no alarm"
                 : worst == Alarm::kOn ? "alarm"
                                       : "alarm, acknowledged");
  view.set_tone(worst == Alarm::kOff ? v1::TONE_GOOD : v1::TONE_BAD);
  *view.mutable_overview() = HeadedTable({TotalsHeadings()});
  AddReadingRow(TotalsOf(monitor.overall()), worst, *view.mutable_overview());
  AddSection("", std::move(totals), *view.mutable_sections())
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
        AlarmOf(reading), table);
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
