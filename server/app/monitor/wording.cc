#include "server/app/monitor/wording.h"

#include "absl/container/flat_hash_set.h"
#include "core/base/rounding.h"
#include "core/sequential/confidence_sequence.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

constexpr std::initializer_list<Assumption> kStreamAssumptions = {
    assumption::kRows, assumption::kScorerFixed, assumption::kNeutralTiming};

Guarantee AllTimesGuarantee(const MonitorRules& rules) {
  Guarantee guarantee = ConfidenceSequence::AucGuarantee(rules.delta);
  guarantee.Assume(kStreamAssumptions);
  return guarantee;
}

std::string AlarmSentences(const v1::Monitor& monitor) {
  std::string words;
  const auto add = [&](const v1::Reading& reading, const std::string& subject) {
    if (!reading.alarm()) return;
    words += fmt::format(
        "ALARM{} since {} UTC: {} has fallen below {}. ",
        reading.acknowledged() ? " (acknowledged)" : "",
        absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(reading.alarm_time().seconds()),
                         absl::UTCTimeZone()),
        subject, reading.floor());
  };
  add(monitor.overall(), "the AUC");
  for (const v1::Reading& reading : monitor.segments()) {
    add(reading, "the AUC of segment " + Quoted(reading.segment()));
  }
  return words;
}

std::string MonitorSummary(const v1::Monitor& monitor) {
  const v1::Reading& overall = monitor.overall();
  if (!overall.has_auc()) {
    return fmt::format("No AUC yet: {} positives and {} negatives have entered, and {} rows wait.",
                       overall.positive_count(), overall.negative_count(), monitor.pending_count());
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

}  // namespace

void ExplainMonitor(const MonitorRules& rules, v1::Monitor& monitor) {
  monitor.set_summary(MonitorSummary(monitor));
  *monitor.mutable_guaranteed() = ToProto(
      Bound{{monitor.overall().lower(), monitor.overall().upper()}, AllTimesGuarantee(rules)});
  monitor.set_alarm_promise(fmt::format(
      "While the AUC{} is at least {}, expect at most one false alarm in {} positive rows.",
      rules.max_segments > 0 ? " of all rows and of each segment" : "", rules.floor,
      WithCommas(static_cast<double>(monitor.settings().false_alarm_budget()))));
  monitor.add_alarm_assumptions(
      "The level of the scores may drift, but not within the dozen or so rows of one block.");
  for (const Assumption& each : kStreamAssumptions) {
    monitor.add_alarm_assumptions(std::string(each.sentence));
  }
}

void ExplainReadings(const MonitorRules& rules, v1::ListReadingsResponse& response) {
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
  if (outcome.late > 0) {
    response.add_warnings(fmt::format(
        "Rows that came after their turn, and are in no figure: {}. A monitor with a longer wait "
        "(for labels) or hold (for scores out of order) would take them.",
        outcome.late));
  }
  if (outcome.conflicts.empty()) return response;

  absl::flat_hash_set<uint64_t> conflicts;
  for (const RowKey& key : outcome.conflicts) conflicts.insert(key.low);
  for (const std::string& id : batch.ids) {
    const bool fits = id.size() <= 1000 && response.conflicting_ids_size() < 20;
    if (fits && conflicts.erase(RowKey::OfId(id).low) > 0) response.add_conflicting_ids(id);
  }
  response.add_warnings(fmt::format(
      "Rows that contradict the score or label known for their id, and were not applied: {}.",
      outcome.conflicts.size()));
  return response;
}

}  // namespace rankbound::server
