#include "server/app/monitor/wording.h"

#include "absl/container/flat_hash_set.h"
#include "core/sequential/confidence_sequence.h"
#include "server/app/common/conversions.h"
#include "server/report/monitor_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

constexpr std::initializer_list<Assumption> kStreamAssumptions = {
    assumption::kRows, assumption::kScorerFixed, assumption::kNeutralTiming};

Guarantee AllTimesGuarantee(const MonitorRules& rules) {
  Guarantee guarantee = ConfidenceSequence::AucGuarantee(rules.delta);
  guarantee.Assume(kStreamAssumptions);
  return guarantee;
}

}  // namespace

void ExplainMonitor(const MonitorRules& rules, v1::Monitor& monitor) {
  monitor.set_summary(SummaryOf(monitor));
  *monitor.mutable_guaranteed() = ToProto(
      Bound{{monitor.overall().lower(), monitor.overall().upper()}, AllTimesGuarantee(rules)});
  monitor.set_alarm_promise(AlarmPromiseOf(monitor.settings()));
  monitor.add_alarm_assumptions(
      "The level of the scores may drift, but not within the dozen or so rows of one block.");
  for (const Assumption& each : kStreamAssumptions) {
    monitor.add_alarm_assumptions(std::string(each.sentence));
  }
  *monitor.mutable_view() = ViewOf(monitor);
}

void ExplainReadings(const MonitorRules& rules, v1::ListReadingsResponse& response) {
  // A longer page is for a program, which should not pay for words that it will not show.
  constexpr int kMostReadingsInATable = 1000;
  if (response.readings_size() <= kMostReadingsInATable)
    *response.mutable_table() = TableOf(response);
  *response.mutable_all_times_guarantee() = ToProto(Bound{{}, AllTimesGuarantee(rules)});
  Guarantee window =
      FiniteSampleGuarantee("see window_method", rules.delta, Sides::kBoth, kStreamAssumptions);
  window.Assume({assumption::kWindowsStandAlone, assumption::kSteadyWindow});
  *response.mutable_window_guarantee() = ToProto(Bound{{}, window});
}

v1::AppendResponse ExplainOutcome(const Ledger::Outcome& outcome, const Batch& batch) {
  v1::AppendResponse response;
  response.set_accepted_count(outcome.accepted);
  response.set_duplicate_count(outcome.duplicates);
  response.set_late_count(outcome.late);
  response.set_conflict_count(std::ssize(outcome.conflicts));
  response.mutable_warnings()->Add(batch.warnings.begin(), batch.warnings.end());
  for (std::string& warning : WarningsOf(response)) response.add_warnings(std::move(warning));
  DetailWarnings(response);

  absl::flat_hash_set<uint64_t> conflicts;
  for (const RowKey& key : outcome.conflicts) conflicts.insert(key.low);
  for (const std::string& id : batch.ids) {
    if (conflicts.empty() || response.conflicting_ids_size() == 20) break;
    if (id.size() <= 1000 && conflicts.erase(RowKey::OfId(id).low) > 0)
      response.add_conflicting_ids(id);
  }
  response.set_summary(SummaryOf(response));
  return response;
}

}  // namespace rankbound::server
