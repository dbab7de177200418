#include <algorithm>

#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using MonitorWindows = MonitorFixture;

TEST_F(MonitorWindows, OneMissingLabelDoesNotHideABrokenModel) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8, "wait": "5184000s"})"), IsOk());
  ASSERT_THAT(Append(UnlabelledRow("slow")), IsOk());
  const v1::Monitor monitor = Append(RowsOfHoursAgo(1, -1))->monitor();
  EXPECT_EQ(monitor.state(), v1::MONITOR_STATE_ALARM);
  EXPECT_TRUE(monitor.overall().alarm_provisional());
  EXPECT_EQ(monitor.overall().labelled_share(), 100.0 / 101);
  const v1::Reading window = Readings().at(0);
  EXPECT_FALSE(window.window_final());
  EXPECT_EQ(window.window_pending_count(), 1);
  EXPECT_DOUBLE_EQ(window.window_auc_at_most(), 66.0 / (35 * 66));
}

TEST_F(MonitorWindows, AFallThatMissingLabelsCouldUndoIsOnlySuspected) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8})"), IsOk());
  ASSERT_THAT(Append(RowsOfHoursAgo(1, -1)), IsOk());
  v1::AppendRequest waiting;
  const v1::AppendRequest alike = RowsOfHoursAgo(1, -1);
  for (int row = 0; row < 2000; ++row) {
    waiting.add_ids(std::to_string(row));
    waiting.add_scores(alike.scores(row % 100));
    waiting.add_times(kStartSeconds - kHour);
  }
  EXPECT_EQ(Append(waiting)->monitor().state(), v1::MONITOR_STATE_SUSPECTED_FALL);
  EXPECT_EQ(After(kOneDay).state(), v1::MONITOR_STATE_ALARM);
}

TEST_F(MonitorWindows, TheEndOfTheWaitProvesNoFallIfTheLabelsFollowTheScore) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8})"), IsOk());
  ASSERT_THAT(Append(RowsOfHoursAgo(1, -1)), IsOk());
  v1::AppendRequest waiting;
  for (int row = 0; row < 2000; ++row) {
    waiting.add_ids(std::to_string(row));
    waiting.add_scores(row % 2 == 0 ? 1000 : -1000);
    waiting.add_times(kStartSeconds - kHour);
  }
  const v1::Monitor so_far = Append(waiting)->monitor();
  EXPECT_TRUE(so_far.overall().selective_so_far());
  EXPECT_EQ(so_far.state(), v1::MONITOR_STATE_TOO_LITTLE_DATA);
  EXPECT_EQ(After(kOneDay).state(), v1::MONITOR_STATE_SELECTIVE_LABELS);
}

TEST_F(MonitorWindows, LabelledHistoryIsFinalAtOnceEvenAfterALiveRow) {
  ASSERT_THAT(Create(R"({"wait": "5184000s"})"), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["live"], "scores": [1]})"), IsOk());
  const v1::AppendResponse history = Append(RowsOfHoursAgo(365 * 24)).value();
  EXPECT_EQ(history.accepted_count(), 100);
  EXPECT_TRUE(Readings().at(0).window_final());
  EXPECT_GT(history.monitor().final_guaranteed().lower(), 0.8);
  EXPECT_EQ(history.monitor().final_guaranteed().kind(), v1::GUARANTEE_KIND_ANYTIME);
  EXPECT_EQ(history.monitor().guaranteed().kind(), v1::GUARANTEE_KIND_FINITE_SAMPLE);
  EXPECT_THAT(history.monitor().guaranteed().assumption_ids(), Contains("provisional-windows"));
}

TEST_F(MonitorWindows, AWindowIsFinalWhenItsWaitEndsAndStillTakesALabelThen) {
  ASSERT_THAT(Create(R"({"wait": "7200s"})"), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["a", "b"], "scores": [1, 2]})"), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["a"], "labels": [false]})"), IsOk());
  EXPECT_EQ(After(7199).pending_count(), 1);
  MoveClock(1);
  ASSERT_TRUE(Eventually([&] { return Current().pending_count() == 0; }));
  EXPECT_EQ(Current().overall().unlabelled_count(), 1);
  EXPECT_TRUE(Readings().at(0).window_final());
  const v1::Reading overall = Append(R"({"ids": ["b"], "labels": [true]})")->monitor().overall();
  EXPECT_EQ(overall.auc(), 1);
  EXPECT_EQ(overall.unlabelled_count(), 0);
}

TEST_F(MonitorWindows, ScoresThatJoinAFinalWindowGetTheWholeWait) {
  ASSERT_THAT(Create(R"({"wait": "7200s"})"), IsOk());
  ASSERT_THAT(Append(UnlabelledRow("never labelled")), IsOk());
  ASSERT_EQ(After(3 * kHour).pending_count(), 0);
  EXPECT_EQ(Append(ScoresAlone(RowsOfHoursAgo(1)))->monitor().pending_count(), 101);
  EXPECT_FALSE(Readings().at(0).window_final());
}

TEST_F(MonitorWindows, TheRetentionOutlastsTheWaitButNotATrickleOfScores) {
  ASSERT_THAT(CreateHourly(R"({"wait": "36000s", "retention": "3600s"})"), IsOk());
  ASSERT_THAT(Append(UnlabelledRow("first")), IsOk());
  MoveClock(9 * kHour);
  ASSERT_THAT(Append(ScoresAlone(RowsOfHoursAgo(1))), IsOk());
  EXPECT_EQ(After(9 * kHour).pending_count(), 101);
  EXPECT_EQ(Append(UnlabelledRow("straggler"))->late_count(), 1);
  EXPECT_EQ(Append(LabelsAlone(RowsOfHoursAgo(1)))->accepted_count(), 100);
  After(2 * kHour);
  EXPECT_THAT(Readings(), testing::IsEmpty());
}

TEST_F(MonitorWindows, TheRecentAucIsProvisionalWhileItLeavesOutAWindowThatWaits) {
  ASSERT_THAT(CreateHourly(), IsOk());
  EXPECT_FALSE(Append(RowsOfHoursAgo(3))->monitor().overall().recent_provisional());
  const v1::Monitor waiting = Append(ScoresAlone(RowsOfHoursAgo(2)))->monitor();
  EXPECT_THAT(waiting.recent_guaranteed().assumption_ids(), Contains("provisional-windows"));
  EXPECT_FALSE(Append(LabelsAlone(RowsOfHoursAgo(2)))->monitor().overall().recent_provisional());
}

TEST_F(MonitorWindows, RowsOutsideTheRetentionAreReportedAndLowerTheLabelledShare) {
  ASSERT_THAT(CreateHourly(R"({"retention": "86400s"})"), IsOk());
  ASSERT_THAT(Append(RowsOfHoursAgo(2)), IsOk());
  After(2 * kOneDay);
  const v1::AppendResponse late = Append(RowsOfHoursAgo(3)).value();
  EXPECT_EQ(late.late_count(), 100);
  EXPECT_EQ(late.monitor().overall().labelled_share(), 0.5);
  EXPECT_THAT(late.monitor().summary(), HasSubstr("older than the retention period: 100"));
  EXPECT_EQ(Append(RowsOfHoursAgo(1))->accepted_count(), 100);
}

TEST_F(MonitorWindows, ALabelCanBeCorrectedUntilItsWindowIsFinal) {
  ASSERT_THAT(CreateHourly(), IsOk());
  ASSERT_THAT(
      Append(R"({"ids": ["a", "b", "c"], "scores": [1, 2, 3], "labels": [true, false, true]})"),
      IsOk());
  const auto corrected = Append(R"({"ids": ["a"], "labels": [false]})").value();
  EXPECT_EQ(corrected.corrected_count(), 1);
  EXPECT_EQ(corrected.monitor().overall().auc(), 1);
  EXPECT_EQ(corrected.monitor().overall().negative_count(), 2);
  MoveClock(kHour);
  const auto refused = Append(R"({"ids": ["a"], "labels": [true]})").value();
  EXPECT_EQ(refused.conflict_count(), 1);
  EXPECT_EQ(refused.monitor().overall().auc(), 1);
}

TEST_F(MonitorWindows, UnlabelledRowsCanCountAsNegativeAfterTheWait) {
  ASSERT_THAT(Create(R"({"floor": 0.8, "unlabelled_as_negative": true})"), IsOk());
  ASSERT_THAT(Append(ScoresAlone(RowsOfHoursAgo(1, -1))), IsOk());
  v1::AppendRequest chargebacks;
  for (int row = 0; row < 100; row += 3) {
    chargebacks.add_ids(fmt::format("h1-{}", row));
    chargebacks.add_labels(true);
  }
  const v1::Monitor waiting = Append(chargebacks)->monitor();
  EXPECT_EQ(waiting.state(), v1::MONITOR_STATE_SUSPECTED_FALL);
  EXPECT_EQ(waiting.pending_count(), 66);
  const v1::Reading overall = After(kOneDay).overall();
  EXPECT_TRUE(overall.alarm() && !overall.provisional());
  EXPECT_EQ(overall.negative_count(), 66);
  EXPECT_EQ(overall.labelled_share(), 1);
}

TEST_F(MonitorWindows, TheHoldKeepsTheAlarmFromAWindowThatIsOnlyPartlyThere) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8, "hold": "600s"})"), IsOk());
  ASSERT_THAT(Append(RowsOfHoursAgo(3)), IsOk());
  const v1::Monitor held = Append(RowsOfHoursAgo(2, -1))->monitor();
  EXPECT_FALSE(held.overall().alarm());
  EXPECT_THAT(held.summary(), HasSubstr("not yet counted 2 windows, which the hold of 10m"));
  EXPECT_TRUE(After(600).overall().alarm());
}

TEST_F(MonitorWindows, ACollapseIsOnlySuspectedUntilItsWindowCloses) {
  ASSERT_THAT(Create(R"({"floor": 0.8})"), IsOk());
  EXPECT_EQ(Append(HundredRows("a", -1))->monitor().state(), v1::MONITOR_STATE_SUSPECTED_FALL);
  EXPECT_EQ(After(kOneDay - seconds() % kOneDay - 1).state(), v1::MONITOR_STATE_SUSPECTED_FALL);
  EXPECT_EQ(After(1).state(), v1::MONITOR_STATE_ALARM);
}

TEST_F(MonitorWindows, TheRecentAucFollowsAFallThatTheLongPastHides) {
  ASSERT_THAT(CreateHourly(), IsOk());
  for (int hours = 36; hours > 0; --hours) {
    ASSERT_THAT(Append(RowsOfHoursAgo(hours, hours > 6 ? 1 : -1)), IsOk());
  }
  const v1::Reading overall = Current().overall();
  EXPECT_TRUE(overall.lower() < 30.0 / 36 && 30.0 / 36 < overall.upper());
  EXPECT_EQ(overall.recent_auc(), 0);
  EXPECT_LT(overall.recent_upper(), 0.05);
}

TEST_F(MonitorWindows, AnAucAcrossWindowsThatDiffersIsPointedOut) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8})"), IsOk());
  for (int hours = 8; hours > 0; --hours) {
    v1::AppendRequest rows = RowsOfHoursAgo(hours);
    for (double& score : *rows.mutable_scores()) score += hours > 4 ? 0 : 1000;
    const v1::Monitor monitor = Append(rows)->monitor();
    EXPECT_EQ(monitor.notes().empty(), hours > 4);
  }
  EXPECT_EQ(Current().pooled_auc(), 0.75);
  EXPECT_THAT(Current().summary(), HasSubstr("about 0.75, which differs from the 1.00 within"));
}

TEST_F(MonitorWindows, LackOfDataLabelsOrRowsIsNeverNoAlarm) {
  EXPECT_THAT(CreateHourly(R"({"floor": 0.8})")->states(),
              ElementsAre(v1::MONITOR_STATE_TOO_LITTLE_DATA));
  EXPECT_THAT(Current().summary(), Not(HasSubstr("No alarm")));
  EXPECT_THAT(Append(HundredRows("a"))->monitor().summary(), StartsWith("No alarm. Recent AUC"));

  ASSERT_THAT(Append(ScoresAlone(HundredRows("b"))), IsOk());
  EXPECT_THAT(After(kOneDay).states(), ElementsAre(v1::MONITOR_STATE_STALE_LABELS));
  EXPECT_THAT(Current().summary(), StartsWith("Stale labels"));
  EXPECT_EQ(Append(LabelsAlone(HundredRows("b")))->monitor().state(), v1::MONITOR_STATE_OK);

  MoveClock(2 * kHour);
  EXPECT_TRUE(Eventually([&] { return Current().state() == v1::MONITOR_STATE_NO_RECENT_ROWS; }));
  EXPECT_THAT(Current().summary(), StartsWith("No recent rows"));
}

TEST_F(MonitorWindows, FiguresThatLagAreCaughtUpWithoutAnotherWrite) {
  ASSERT_THAT(Create(R"({"challengers": ["a", "b", "c"]})"), IsOk());
  v1::AppendRequest large;
  for (int row = 0; row < 80'000; ++row) {
    large.add_scores(row % 2);
    large.add_labels(row % 2 == 1);
  }
  ASSERT_EQ(Append(large)->monitor().lagging_window_count(), 0);
  const v1::Monitor lagging = Append(R"({"scores": [-1], "labels": [true]})")->monitor();
  EXPECT_EQ(lagging.overall().positive_count(), 40'001);
  EXPECT_THAT(lagging.notes(), Contains(HasSubstr("does not include the newest rows yet")));
  EXPECT_TRUE(Eventually([&] { return Current().lagging_window_count() == 0; }));
  EXPECT_DOUBLE_EQ(Current().overall().auc(), 40'000.0 / 40'001);
}

}  // namespace
}  // namespace rankbound::server
