#include "server/report/monitor_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/text/view_text.h"
#include "server/report/monitor_causes.h"
#include "server/report/monitor_notes.h"
#include "server/report/monitor_outline.h"
#include "tests/server/report/text_format.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

v1::Monitor SteadyMonitor() {
  return FromText<v1::Monitor>(R"pb(
    settings { confidence: 0.95 }
    pending_count: 1200
    state: MONITOR_STATE_OK
    states: MONITOR_STATE_OK
    overall {
      recent_auc: 0.7
      recent_lower: 0.6409
      recent_upper: 0.7591
      auc: 0.85
      lower: 0.8199
      upper: 0.8801
      positive_count: 2000
      negative_count: 18000
      labelled_share: 0.9
    }
    segments { segment: "north" upper: 1 floor: 0.8 }
  )pb");
}

std::string OutlinedSummary(v1::Monitor monitor) {
  *monitor.mutable_outline() = OutlineOf(monitor);
  return SummaryOf(monitor);
}

void AddCause(v1::Monitor& monitor, const std::string& text) {
  auto cause = FromText<v1::StateCause>(text);
  if (monitor.state() == v1::MONITOR_STATE_OK) {
    monitor.clear_states();
    monitor.set_state(cause.state());
  }
  if (std::ranges::count(monitor.states(), cause.state()) == 0) monitor.add_states(cause.state());
  cause.set_sentence(SentenceOf(cause, monitor));
  *monitor.add_causes() = cause;
}

TEST(MonitorReport, RoundsOutwardsAndShowsNoNumberForAMissingAuc) {
  const v1::Monitor monitor = SteadyMonitor();
  EXPECT_THAT(OutlinedSummary(monitor), StartsWith("No alarm. Recent AUC 0.700 (0.640 to 0.760)"));
  EXPECT_THAT(OutlinedSummary(monitor), HasSubstr("between 0.819 and 0.881"));
  const v1::View view = ViewOf(monitor);
  const v1::Section& totals = view.sections(0);
  EXPECT_THAT(totals.table().rows(0).cells(),
              ElementsAre("all", "0.700 (0.640 to 0.760)", "0.850 (0.819 to 0.881)", "2,000",
                          "18,000", "90.0%", "off"));
  EXPECT_THAT(totals.table().rows(1).cells(),
              ElementsAre("north", "none yet", "none yet", "0", "0", "", "off"));
  EXPECT_THAT(totals.text(), HasSubstr("1,200 waiting"));
  EXPECT_EQ(view.badge(), "no alarm");
}

TEST(MonitorReport, TheAlarmOfOneSegmentShowsEverywhere) {
  v1::Monitor monitor = SteadyMonitor();
  monitor.mutable_segments(0)->MergeFrom(
      FromText<v1::Reading>("alarm: true recent_auc: 0.44 recent_lower: 0.4 recent_upper: 0.5"));
  AddCause(monitor, R"pb(state: MONITOR_STATE_ALARM
                         figure: "auc"
                         segment: "north"
                         limit: 0.8
                         raise_time { seconds: 1700000000 }
                         row_time { seconds: 1600000000 })pb");
  EXPECT_THAT(OutlinedSummary(monitor),
              StartsWith("ALARM since 2023-11-14 22:13:20 UTC: the AUC of segment \"north\" has "
                         "fallen below 0.8. Its recent AUC is 0.440 (0.400 to 0.500)"));
  EXPECT_THAT(
      OutlinedSummary(monitor),
      HasSubstr("the rows up to 2020-09-13 12:26:40 UTC. The recent AUC of all rows is 0.700"));
  const v1::View view = ViewOf(monitor);
  EXPECT_EQ(view.badge(), "alarm");
  EXPECT_EQ(view.tone(), v1::TONE_BAD);
  EXPECT_EQ(view.sections(0).table().rows(1).tone(), v1::TONE_BAD);
  EXPECT_EQ(*view.overview().rows(0).cells().rbegin(), "ALARM");

  monitor.mutable_segments(0)->set_acknowledged(true);
  EXPECT_EQ(ViewOf(monitor).badge(), "alarm, acknowledged");
}

TEST(MonitorReport, TwentyCausesGiveAShortListThatStartsWithTheNewest) {
  v1::Monitor monitor = SteadyMonitor();
  for (int number = 0; number < 20; ++number) {
    monitor.add_segments()->set_segment("s" + std::to_string(number));
    AddCause(monitor, fmt::format("state: MONITOR_STATE_ALARM figure: 'precision' segment: 's{0}' "
                                  "value: 0.1 limit: 0.3 raise_time {{ seconds: {0} }}",
                                  number));
  }
  const std::string summary = OutlinedSummary(monitor);
  EXPECT_THAT(summary,
              StartsWith("ALARM since 1970-01-01 00:00:19 UTC: the precision of segment \"s19\""));
  EXPECT_THAT(summary, HasSubstr("the precision of segment \"s13\" (0.100) and 13 more."));
  EXPECT_LT(summary.size(), 1200);
}

TEST(MonitorReport, ACeilingIsPassedByARiseEvenIfTheFigureHasSinceComeBack) {
  v1::Monitor monitor = SteadyMonitor();
  *monitor.mutable_overall()->add_limits() =
      FromText<v1::LimitReading>("figure: 'observed_over_expected' limit: 1.4 is_ceiling: true");
  AddCause(monitor,
           "state: MONITOR_STATE_ALARM figure: 'observed_over_expected' limit: 1.4 value: 1");
  EXPECT_THAT(OutlinedSummary(monitor),
              HasSubstr("expected positives has risen above 1.4. It is 1.000"));
  EXPECT_THAT(AlarmPromiseOf(monitor), HasSubstr("expected positives is at most 1.4, expect"));
}

TEST(MonitorReport, ARecentAucFromWeeksAgoCarriesItsDate) {
  v1::Monitor monitor = SteadyMonitor();
  monitor.mutable_last_score_time()->set_seconds(int64_t{45} * 86'400);
  EXPECT_THAT(OutlinedSummary(monitor), HasSubstr("UTC, which are at least 45 days old."));
  EXPECT_EQ(ViewOf(monitor).overview().rows(0).cells(0), "0.700 (0.640 to 0.760) as of 1970-01-01");
}

TEST(MonitorReport, NeitherADoubtNorWeightsWithNoCapLeaveItSafeToSwitch) {
  v1::Monitor monitor = SteadyMonitor();
  v1::Challenger& challenger = *monitor.add_challengers() = FromText<v1::Challenger>(
      "name: 'v2' lead: 0.1 pair_count: 500 verdict: SWITCH_VERDICT_SWITCH");
  EXPECT_THAT(OutlinedSummary(monitor), HasSubstr("safe to switch"));
  monitor.set_has_weights(true);
  EXPECT_THAT(OutlinedSummary(monitor), Not(HasSubstr("safe to switch")));
  challenger.set_verdict(v1::SWITCH_VERDICT_UNDECIDED);
  challenger.set_doubt(v1::SWITCH_DOUBT_STOPPED);
  EXPECT_THAT(OutlinedSummary(monitor),
              HasSubstr("\"v2\", because it has scored no row of the latest"));
}

TEST(MonitorReport, AWindowThatIsNotFinalSaysSo) {
  const auto readings = FromText<v1::ListReadingsResponse>(R"pb(
    readings { window_final: true window_auc: 0.7 window_lower: 0.6009 window_upper: 0.7991 }
    readings {
      window_start { seconds: 3600 }
      alarm: true
    }
  )pb");
  const v1::TextTable table = TableOf(readings, {});
  EXPECT_EQ(table.rows(0).cells(1), "0.700 (0.600 to 0.800)");
  EXPECT_THAT(table.rows(1).cells(), ElementsAre("1970-01-01 01:00:00 (provisional)", "no labels",
                                                 "0", "0", "", "none yet", "none yet", "ON"));
}

TEST(MonitorReport, TheColumnsOfReadingsFollowFromTheSettingsAndNotFromOnePage) {
  const auto settings = FromText<v1::MonitorSettings>("threshold: 0.5 challengers: 'v2'");
  const auto readings = FromText<v1::ListReadingsResponse>(R"pb(
    readings {
      window_share_flagged: 0.25
      limits { figure: "precision" recent_value: 0.4 }
      limits { figure: "precision" recent_value: 0.4 is_ceiling: true }
    }
  )pb");
  const v1::TextTable table = TableOf(readings, settings);
  const auto own = [](const auto& cells) { return std::vector(cells.begin() + 7, cells.end()); };
  EXPECT_THAT(own(table.headings()),
              ElementsAre("Flagged", "Recent precision", "Recent lead of v2", "Alarm"));
  EXPECT_THAT(own(table.rows(0).cells()), ElementsAre("25.0%", "0.400", "", "off"));
}

TEST(MonitorReport, ABatchNamesItsConflictsOnOneLine) {
  const auto response = FromText<v1::AppendResponse>(R"pb(accepted_count: 20000
                                                          conflict_count: 1
                                                          conflicting_ids: "a\nb")pb");
  EXPECT_EQ(
      SummaryOf(response),
      R"(Rows: 20,000 accepted, 0 known already, 0 late, 1 in conflict. The ids in conflict include "a\x0ab".)");
  EXPECT_THAT(WarningsOf(response), ElementsAre(HasSubstr("were not applied: 1.")));
}

TEST(TableAsText, LinesUpCharactersAndKeepsControlCodesFromTheTerminal) {
  const auto table = FromText<v1::TextTable>(R"pb(
    headings: [ "Rows", "AUC" ]
    rows { cells: [ "Zürich", "0.8" ] }
    rows { cells: [ "\033[2J", "" ] }
  )pb");
  EXPECT_EQ(TableAsText(table), "Rows    AUC\nZürich  0.8\n [2J\n");
}

TEST(MonitorCauses, SayWhereAFallIsSuspectedIfTheRecentAucDoesNotShowIt) {
  const auto sentence_at = [](double floor) {
    auto cause =
        FromText<v1::StateCause>(R"pb(state: MONITOR_STATE_SUSPECTED_FALL figure: "auc")pb");
    cause.set_limit(floor);
    return SentenceOf(cause, SteadyMonitor());
  };
  EXPECT_THAT(sentence_at(0.65),
              HasSubstr("below 0.65 in windows that still lack rows or labels."));
  EXPECT_THAT(sentence_at(0.8), HasSubstr("below 0.8. Recent AUC 0.700"));
}

}  // namespace
}  // namespace rankbound::server
