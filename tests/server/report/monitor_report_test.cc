#include "server/report/monitor_report.h"

#include "proto/text/view_text.h"
#include "server/report/monitor_notes.h"
#include "tests/server/report/text_format.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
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

TEST(MonitorReport, RoundsOutwardsAndLeavesAnUndefinedAucUndefined) {
  const v1::Monitor monitor = SteadyMonitor();
  EXPECT_THAT(SummaryOf(monitor), StartsWith("No alarm. Recent AUC 0.700 (0.640 to 0.760)"));
  EXPECT_THAT(SummaryOf(monitor), HasSubstr("between 0.819 and 0.881"));
  const v1::View view = ViewOf(monitor);
  const v1::Section& totals = view.sections(0);
  EXPECT_THAT(totals.table().rows(0).cells(),
              ElementsAre("all", "0.700 (0.640 to 0.760)", "0.850 (0.819 to 0.881)", "2,000",
                          "18,000", "90.0%", "off"));
  EXPECT_THAT(totals.table().rows(1).cells(),
              ElementsAre("north", "undefined", "undefined", "0", "0", "", "off"));
  EXPECT_THAT(totals.text(), HasSubstr("1,200 waiting"));
  EXPECT_EQ(view.badge(), "no alarm");
}

TEST(MonitorReport, TheAlarmOfOneSegmentShowsEverywhere) {
  v1::Monitor monitor = SteadyMonitor();
  monitor.set_state(v1::MONITOR_STATE_ALARM);
  monitor.set_states(0, v1::MONITOR_STATE_ALARM);
  monitor.mutable_segments(0)->set_alarm(true);
  monitor.mutable_segments(0)->mutable_alarm_time()->set_seconds(1'700'000'000);
  EXPECT_THAT(SummaryOf(monitor), StartsWith("ALARM since 2023-11-14 22:13:20 UTC: the AUC of "
                                             "segment \"north\" has fallen below 0.8."));
  const v1::View view = ViewOf(monitor);
  EXPECT_EQ(view.badge(), "alarm");
  EXPECT_EQ(view.tone(), v1::TONE_BAD);
  EXPECT_EQ(view.sections(0).table().rows(1).tone(), v1::TONE_BAD);
  EXPECT_EQ(*view.overview().rows(0).cells().rbegin(), "ALARM");

  monitor.mutable_segments(0)->set_acknowledged(true);
  EXPECT_EQ(ViewOf(monitor).badge(), "alarm, acknowledged");
}

TEST(MonitorReport, AWindowThatIsNotFinalSaysSo) {
  const auto readings = FromText<v1::ListReadingsResponse>(R"pb(
    readings { window_final: true window_auc: 0.7 window_lower: 0.6009 window_upper: 0.7991 }
    readings {
      window_start { seconds: 3600 }
      alarm: true
    }
  )pb");
  const v1::TextTable table = TableOf(readings);
  EXPECT_EQ(table.rows(0).cells(1), "0.700 (0.600 to 0.800)");
  EXPECT_THAT(table.rows(1).cells(), ElementsAre("1970-01-01 01:00:00 (provisional)", "undefined",
                                                 "0", "0", "", "undefined", "undefined", "ON"));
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

}  // namespace
}  // namespace rankbound::server
