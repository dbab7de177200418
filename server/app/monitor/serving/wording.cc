#include "server/app/monitor/serving/wording.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/base/assumptions.h"
#include "server/app/common/conversions.h"
#include "server/app/monitor/serving/guarantees.h"
#include "server/report/monitor_causes.h"
#include "server/report/monitor_notes.h"
#include "server/report/monitor_outline.h"
#include "server/report/monitor_report.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

std::optional<std::string> RepetitionWarning(const Repetition& repetition) {
  switch (repetition.kind) {
    case Repetition::Kind::kWhole:
      return RepeatedBatchWarning();
    case Repetition::Kind::kReusedRequestId:
      return ReusedRequestIdWarning();
    case Repetition::Kind::kGrown:
    case Repetition::Kind::kSameStart:
      return GrowingFileWarning(repetition.rows);
    case Repetition::Kind::kNone:
      break;
  }
  return std::nullopt;
}

}  // namespace

void ExplainMonitor(const MonitorRules& rules, Interval final_band, v1::Monitor& monitor) {
  const v1::Reading& overall = monitor.overall();
  const MonitorGuarantees guarantees(monitor, rules.delta);
  *monitor.mutable_guaranteed() = ToProto(
      Bound{{overall.lower(), overall.upper()}, guarantees.OfAllTimes(overall.provisional())});
  *monitor.mutable_final_guaranteed() =
      ToProto(Bound{final_band, guarantees.OfAllTimes(/*provisional=*/false)});
  if (overall.has_recent_auc()) {
    *monitor.mutable_recent_guaranteed() =
        ToProto(Bound{{overall.recent_lower(), overall.recent_upper()},
                      guarantees.OfRecent(overall.recent_provisional())});
  }
  const Guarantee alarm = guarantees.OfAlarm();
  monitor.set_alarm_promise(AlarmPromiseOf(monitor));
  monitor.mutable_alarm_assumptions()->Add(alarm.assumptions.begin(), alarm.assumptions.end());
  monitor.mutable_alarm_assumption_ids()->Add(alarm.assumption_ids.begin(),
                                              alarm.assumption_ids.end());
  for (v1::StateCause& cause : *monitor.mutable_causes())
    cause.set_sentence(SentenceOf(cause, monitor));
  for (std::string& note : NotesOf(monitor)) monitor.add_notes(std::move(note));
  *monitor.mutable_outline() = OutlineOf(monitor);
  monitor.set_summary(SummaryOf(monitor));
  *monitor.mutable_view() = ViewOf(monitor);
}

v1::Bound LeadBound(const v1::Monitor& monitor, Interval band, Delta delta, bool provisional) {
  return ToProto(Bound{band, MonitorGuarantees(monitor, delta).OfLead(provisional)});
}

void ExplainReadings(const v1::Monitor& monitor, const MonitorRules& rules,
                     v1::ListReadingsResponse& response) {
  // A longer page is for a program, which should not pay for words that it will not show.
  constexpr int kMostReadingsInATable = 1000;
  if (response.readings_size() <= kMostReadingsInATable)
    *response.mutable_table() = TableOf(response, monitor.settings());
  response.set_waiting_note(WaitingNoteOn(response));
  for (v1::Acknowledgement& each : *response.mutable_acknowledgements())
    each.set_sentence(SentenceOf(each));
  const bool provisional = std::any_of(response.readings().begin(), response.readings().end(),
                                       std::mem_fn(&v1::Reading::provisional));
  const MonitorGuarantees guarantees(monitor, rules.delta);
  Guarantee all_times = guarantees.OfAllTimes(/*provisional=*/false);
  if (provisional) all_times.Assume({assumption::kProvisionalWindows});
  *response.mutable_all_times_guarantee() = ToProto(Bound{{}, all_times});
  *response.mutable_recent_guarantee() = ToProto(Bound{{}, guarantees.OfRecent(provisional)});
  *response.mutable_window_guarantee() = ToProto(Bound{{}, guarantees.OfOneWindow(provisional)});
}

v1::AppendResponse ExplainOutcome(const IntakeOutcome& outcome, const Batch& batch,
                                  const BatchDialect& dialect) {
  v1::AppendResponse response;
  response.set_accepted_count(outcome.accepted);
  response.set_duplicate_count(outcome.duplicates);
  response.set_late_count(outcome.late);
  response.set_conflict_count(outcome.conflicts);
  response.set_corrected_count(outcome.corrected);
  response.set_unmatched_count(outcome.unmatched);
  response.set_missing_score_count(outcome.missing_scores);
  response.mutable_warnings()->Add(batch.warnings.begin(), batch.warnings.end());
  if (const auto warning = RepetitionWarning(outcome.repetition)) response.add_warnings(*warning);
  if (outcome.repetition.kind != Repetition::Kind::kReusedRequestId) {
    for (std::string& warning : WarningsOf(response)) response.add_warnings(std::move(warning));
  }
  DetailWarnings(response);

  absl::flat_hash_set<uint64_t> conflicts;
  for (const RowKey& key : outcome.conflicting_keys) conflicts.insert(key.low);
  for (const std::string& id : batch.ids) {
    if (conflicts.empty() || response.conflicting_ids_size() == 20) break;
    if (id.size() <= 1000 && conflicts.erase(dialect.KeyOf(id).low) > 0)
      response.add_conflicting_ids(id);
  }
  response.set_summary(SummaryOf(response));
  return response;
}

}  // namespace rankbound::server
