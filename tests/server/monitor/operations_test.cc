#include "core/base/mutex.h"
#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MonitorOperations : public MonitorFixture {
 protected:
  // A window whose AUC is 28/34, or 0.82.
  static v1::AppendRequest MiddlingRows(int64_t hours) {
    v1::AppendRequest request = RowsOfHoursAgo(hours);
    for (int row = 0; row < 18; row += 3) request.set_scores(row, -1);
    return request;
  }

  // The champion's rows, and then the challenger's scores, which are perfect or the reverse.
  void Shadow(const v1::AppendRequest& champion, int64_t hours, int direction) {
    ASSERT_THAT(Append(champion), IsOk());
    v1::AppendRequest shadow = ScoresAlone(RowsOfHoursAgo(hours, direction));
    shadow.set_challenger("next");
    ASSERT_EQ(Append(shadow)->accepted_count(), 100);
  }
};

TEST_F(MonitorOperations, ALowerFloorStartsTheAlarmAfreshAndAHigherOneKeepsIt) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.95})"), IsOk());
  for (int hours = 20; hours > 10; --hours) ASSERT_THAT(Append(MiddlingRows(hours)), IsOk());
  const v1::Reading before = Current().overall();
  ASSERT_TRUE(before.alarm());

  const auto raised = Update(R"({"floor": 0.97})").value();
  EXPECT_THAT(raised.effects(), ElementsAre(HasSubstr("keeps its evidence")));
  EXPECT_TRUE(raised.monitor().overall().alarm());
  const auto lowered = Update(R"({"floor": 0.7})").value();
  EXPECT_THAT(lowered.effects(), ElementsAre(HasSubstr("gathers its evidence afresh")));
  EXPECT_FALSE(lowered.monitor().overall().alarm());
  EXPECT_EQ(lowered.monitor().overall().lower(), before.lower());

  Restart();
  EXPECT_FALSE(Append(MiddlingRows(10))->monitor().overall().alarm());
  EXPECT_TRUE(Append(RowsOfHoursAgo(9, -1))->monitor().overall().alarm());
  EXPECT_EQ(Readings().front().floor(), 0.95);
  EXPECT_EQ(Readings().back().floor(), 0.7);
}

TEST_F(MonitorOperations, TheWaitTheRetentionAndTheSegmentLimitChangeForWindowsThatAreKept) {
  ASSERT_THAT(CreateHourly(), IsOk());
  v1::AppendRequest rows = ScoresAlone(RowsOfHoursAgo(1));
  for (int row = 0; row < 100; ++row) rows.add_segments(row < 50 ? "north" : "south");
  ASSERT_THAT(Update(R"({"max_segments": 2})"), IsOk());
  EXPECT_EQ(Append(rows)->monitor().segments_size(), 2);
  EXPECT_THAT(Update(R"({"max_segments": 1})"), IsRefused("name 2 already"));

  MoveClock(3 * kHour);
  const auto shorter = Update(R"({"wait": "3600s"})").value();
  EXPECT_THAT(shorter.effects(), ElementsAre(HasSubstr("are final now")));
  EXPECT_EQ(shorter.monitor().pending_count(), 0);
  EXPECT_EQ(Update(R"({"wait": "86400s"})")->monitor().pending_count(), 100);

  ASSERT_THAT(Update(R"({"wait": "3600s", "retention": "3600s"})"), IsOk());
  EXPECT_TRUE(Eventually([&] { return Readings().empty(); }));
  EXPECT_EQ(Current().overall().unlabelled_count(), 100);
}

TEST_F(MonitorOperations, ABadUpdateChangesNothing) {
  const std::string before = Create(R"({"warning_level": 0.7})")->SerializeAsString();
  EXPECT_THAT(Update(R"({"floor": 0.8})"), IsRefused("`warning_level` must lie above the floor"));
  EXPECT_THAT(Update(R"({"floor": 0.6, "floor_model": "x"})"), IsRefused("not both"));
  EXPECT_THAT(Update(R"({"floor_model": "x"})"),
              FailsWith(absl::StatusCode::kNotFound, "models/x"));
  EXPECT_THAT(Update(R"({"challengers": ["a", "b", "c", "d"]})"), IsRefused("`challengers`"));
  EXPECT_EQ(Current().SerializeAsString(), before);
}

TEST_F(MonitorOperations, TheWarningLevelSpeaksWhileTheFloorHolds) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.7, "warning_level": 0.95})"), IsOk());
  for (int hours = 10; hours > 0; --hours) ASSERT_THAT(Append(MiddlingRows(hours)), IsOk());
  EXPECT_THAT(Current().states(), ElementsAre(v1::MONITOR_STATE_WARNING));
  EXPECT_EQ(Update(R"({"warning_level": 0})")->monitor().state(), v1::MONITOR_STATE_OK);
}

TEST_F(MonitorOperations, AnAlarmOutlivesTheWindowThatFiredIt) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8, "retention": "3600s"})"), IsOk());
  const v1::Reading fired = Append(RowsOfHoursAgo(1, -1))->monitor().overall();
  const v1::Reading later = After(2 * kHour).overall();
  EXPECT_TRUE(Readings().empty());
  EXPECT_TRUE(later.alarm());
  EXPECT_EQ(later.alarm_time().seconds(), fired.alarm_time().seconds());
}

TEST_F(MonitorOperations, ABetterChallengerIsSafeToSwitchToOnceThereIsEvidence) {
  ASSERT_THAT(CreateHourly(R"({"challengers": ["next"]})"), IsOk());
  Shadow(MiddlingRows(10), 10, 1);
  EXPECT_THAT(Current().summary(), HasSubstr("challenger \"next\""));
  for (int hours = 9; hours > 5; --hours) Shadow(MiddlingRows(hours), hours, 1);
  const v1::Challenger challenger = Current().challengers(0);
  EXPECT_DOUBLE_EQ(challenger.lead(), 6.0 / 34);
  EXPECT_EQ(challenger.verdict(), v1::SWITCH_VERDICT_SWITCH);
  EXPECT_EQ(challenger.guaranteed().kind(), v1::GUARANTEE_KIND_ANYTIME);
  After(40 * kOneDay);
  EXPECT_NEAR(Current().challengers(0).guaranteed().lower(), challenger.guaranteed().lower(), 1e-6);
}

TEST_F(MonitorOperations, OneMissingLabelDoesNotHoldAVerdictBack) {
  ASSERT_THAT(CreateHourly(R"({"challengers": ["next"]})"), IsOk());
  ASSERT_THAT(Append(fmt::format(R"({{"ids": ["slow"], "scores": [0], "times": [{}]}})",
                                 kStartSeconds - 10 * kHour)),
              IsOk());
  for (int hours = 10; hours > 7; --hours) Shadow(RowsOfHoursAgo(hours), hours, -1);
  const v1::Challenger challenger = Current().challengers(0);
  EXPECT_EQ(challenger.verdict(), v1::SWITCH_VERDICT_KEEP);
  EXPECT_GT(challenger.guaranteed().upper(), challenger.provisional().upper());
}

TEST_F(MonitorOperations, AVerdictDoesNotSkipAWindowThatWaits) {
  ASSERT_THAT(CreateHourly(R"({"challengers": ["next"]})"), IsOk());
  Shadow(ScoresAlone(RowsOfHoursAgo(10)), 10, -1);
  Shadow(RowsOfHoursAgo(9), 9, -1);
  EXPECT_EQ(Current().challengers(0).verdict(), v1::SWITCH_VERDICT_UNDECIDED);
  EXPECT_LT(Current().challengers(0).provisional().upper(), 0);
  EXPECT_EQ(Append(LabelsAlone(RowsOfHoursAgo(10)))->monitor().challengers(0).verdict(),
            v1::SWITCH_VERDICT_KEEP);
}

class MonitorWebhook : public MonitorFixture {
 protected:
  MonitorWebhook() {
    webhook_ = [this](const std::string& body, const std::stop_token&) {
      const MutexLock lock(mutex_);
      attempts_.push_back(FromJson<v1::MonitorAnnouncement>(body));
      return is_down_ ? absl::UnavailableError("down") : absl::OkStatus();
    };
  }

  std::vector<v1::MonitorAnnouncement> Attempts() {
    const MutexLock lock(mutex_);
    return attempts_;
  }
  std::vector<int> States() {
    std::vector<int> states;
    for (const auto& message : Attempts()) states.push_back(message.state());
    return states;
  }
  bool Drains() {
    return Eventually([&] { return Current().undelivered_count() == 0; });
  }

  std::atomic<bool> is_down_ = false;

 private:
  Mutex mutex_;
  std::vector<v1::MonitorAnnouncement> attempts_ ABSL_GUARDED_BY(mutex_);
};

TEST_F(MonitorWebhook, IsTriedUntilItTakesTheMessageAcrossARestart) {
  is_down_ = true;
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8})"), IsOk());
  EXPECT_EQ(Append(RowsOfHoursAgo(1, -1))->monitor().undelivered_count(), 1);
  ASSERT_TRUE(Eventually([&] { return !Attempts().empty(); }));
  Stop();
  const size_t failures = Attempts().size();
  is_down_ = false;
  Restart();
  ASSERT_TRUE(Drains());
  ASSERT_EQ(Attempts().size(), failures + 1);
  EXPECT_EQ(Attempts().back().id(), Attempts().front().id());
  EXPECT_THAT(Attempts().back().text(), HasSubstr("monitors/m: ALARM since"));
}

TEST_F(MonitorWebhook, HearsOnceOfAnAlarmThatFlickersAndAgainAfterItsRestart) {
  ASSERT_THAT(CreateHourly(R"({"floor": 0.8})"), IsOk());
  // The window's labels can be corrected while this row waits.
  ASSERT_THAT(Append(UnlabelledRow("slow")), IsOk());
  for (const int direction : {-1, 1, -1}) {
    v1::AppendRequest rows = RowsOfHoursAgo(1);
    for (int row = 0; row < 100; ++row) rows.set_labels(row, rows.labels(row) == (direction > 0));
    ASSERT_EQ(Append(rows)->monitor().overall().alarm(), direction < 0);
  }
  ASSERT_THAT(app().monitors().AcknowledgeAlarm(
                  FromJson<v1::AcknowledgeAlarmRequest>(R"({"name": "m", "restart": true})")),
              IsOk());
  MoveClock(kHour);
  ASSERT_THAT(Append(RowsOfHoursAgo(0, -1)), IsOk());
  ASSERT_TRUE(Drains());
  EXPECT_THAT(States(), ElementsAre(v1::MONITOR_STATE_ALARM, v1::MONITOR_STATE_SUSPECTED_FALL,
                                    v1::MONITOR_STATE_ALARM));
}

TEST_F(MonitorWebhook, HearsOfEachChangeOnceAndOfLesserStatesAtMostEveryQuarterOfAnHour) {
  ASSERT_THAT(Create(R"({"floor": 0.8, "silence": "60s"})"), IsOk());
  ASSERT_THAT(Append(HundredRows("a")), IsOk());
  After(60);
  ASSERT_THAT(Append(HundredRows("b")), IsOk());
  After(60);
  After(15 * 60);
  ASSERT_THAT(Append(HundredRows("c")), IsOk());
  ASSERT_TRUE(Drains());
  EXPECT_THAT(States(), ElementsAre(v1::MONITOR_STATE_NO_RECENT_ROWS, v1::MONITOR_STATE_OK));
}

}  // namespace
}  // namespace rankbound::server
