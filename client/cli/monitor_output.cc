#include "client/cli/monitor_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "client/cli/output.h"

namespace rankbound::cli {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

// Rounded outwards, so that the text claims no more than was proved.
std::string EstimateAndRange(bool defined, double auc, double lower, double upper) {
  if (!defined) return "undefined";
  return fmt::format("{:.3f} ({:.3f} to {:.3f})", auc, std::floor(lower * 1000) / 1000,
                     std::ceil(upper * 1000) / 1000);
}

std::string AucSoFar(const v1::Reading& reading) {
  return EstimateAndRange(reading.has_auc(), reading.auc(), reading.lower(), reading.upper());
}

std::string AlarmWord(const v1::Reading& reading) {
  if (!reading.alarm()) return "off";
  return reading.acknowledged() ? "acknowledged" : "ON";
}

std::string ShareText(bool defined, double share) {
  return defined ? fmt::format("{:.1f}%", 100 * share) : "";
}

void PrintTotals(const std::string& heading,
                 const std::vector<std::pair<std::string, const v1::Reading*>>& totals) {
  TextRows rows = {{heading, "AUC SO FAR", "POSITIVES", "NEGATIVES", "LABELLED", "ALARM"}};
  for (const auto& [name, reading] : totals) {
    rows.push_back({name, AucSoFar(*reading), std::to_string(reading->positive_count()),
                    std::to_string(reading->negative_count()),
                    ShareText(reading->has_labelled_share(), reading->labelled_share()),
                    AlarmWord(*reading)});
  }
  PrintTable(rows);
}

}  // namespace

void PrintAppended(const v1::AppendResponse& response) {
  PrintLine(fmt::format("Rows: {} accepted, {} known already, {} late, {} in conflict.",
                        response.accepted_count(), response.duplicate_count(),
                        response.late_count(), response.conflict_count()));
  if (!response.conflicting_ids().empty()) {
    PrintTable({{"In conflict:", fmt::to_string(fmt::join(response.conflicting_ids(), ", "))}});
  }
  PrintLine(response.monitor().summary());
}

void PrintMonitor(const v1::Monitor& monitor, const v1::ListReadingsResponse& recent) {
  PrintLine(monitor.summary() + "\n");
  std::vector<std::pair<std::string, const v1::Reading*>> totals = {{"all", &monitor.overall()}};
  for (const v1::Reading& reading : monitor.segments()) {
    totals.emplace_back(reading.segment(), &reading);
  }
  PrintTotals("ROWS", totals);
  PrintLine(fmt::format("{} rows wait; {} came late; {} were in conflict.\n",
                        monitor.pending_count(), monitor.late_count(), monitor.conflict_count()));
  if (!recent.readings().empty()) {
    PrintReadings(recent);
    PrintLine();
  }
  PrintLine(monitor.alarm_promise() + " That assumes:");
  for (const std::string& assumption : monitor.alarm_assumptions()) PrintLine("- " + assumption);
}

void PrintMonitors(const v1::ListMonitorsResponse& list) {
  std::vector<std::pair<std::string, const v1::Reading*>> totals;
  for (const v1::Monitor& monitor : list.monitors()) {
    totals.emplace_back(monitor.name(), &monitor.overall());
  }
  PrintTotals("NAME", totals);
}

void PrintReadings(const v1::ListReadingsResponse& list) {
  TextRows rows = {
      {"WINDOW (UTC)", "ITS AUC", "POSITIVES", "NEGATIVES", "LABELLED", "AUC SO FAR", "ALARM"}};
  for (const v1::Reading& reading : list.readings()) {
    rows.push_back(
        {FormatTime(reading.window_start()) + (reading.window_complete() ? "" : " (open)"),
         EstimateAndRange(reading.has_window_auc(), reading.window_auc(), reading.window_lower(),
                          reading.window_upper()),
         std::to_string(reading.window_positive_count()),
         std::to_string(reading.window_negative_count()),
         ShareText(reading.has_window_labelled_share(), reading.window_labelled_share()),
         AucSoFar(reading), AlarmWord(reading)});
  }
  PrintTable(rows);
}

}  // namespace rankbound::cli
