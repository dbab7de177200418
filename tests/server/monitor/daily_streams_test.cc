// What a monitor says about days of normal scores, in its default windows of a day.

#include <cstdint>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/store/sqlite/files.h"
#include "server/store/sqlite/sqlite_store.h"
#include "tests/server/monitor/monitor_fixture.h"
#include "tests/support/scratch_directory.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class DailyStream : public MonitorFixture {
 protected:
  // How far the positives' scores lie above the negatives' to give each AUC.
  static constexpr double kAuc44 = -0.214;
  static constexpr double kAuc50 = 0;
  static constexpr double kAuc70 = 0.742;
  static constexpr double kAuc80 = 1.190;
  static constexpr double kAuc85 = 1.466;
  static constexpr double kAuc95 = 2.326;

  // Day 0 is that on which the test starts.
  static int64_t StartOfDay(int day) { return (kStartSeconds / kOneDay + day) * kOneDay; }

  // Rows all through the day, of which every fourth is positive.
  v1::AppendRequest Day(int day, double gap, int rows = 1000) {
    v1::AppendRequest request;
    for (int row = 0; row < rows; ++row) {
      const bool is_positive = row % 4 == 0;
      const int64_t time = StartOfDay(day) + row * kOneDay / rows;
      request.add_ids(fmt::format("{}/{}", day, row));
      request.add_labels(is_positive);
      request.add_scores(noise_(random_) + (is_positive ? gap : 0));
      request.add_times(static_cast<double>(time));
    }
    return request;
  }

  static v1::AppendRequest RowsWhere(const v1::AppendRequest& all,
                                     absl::FunctionRef<bool(int)> is_kept) {
    v1::AppendRequest kept;
    for (int row = 0; row < all.ids_size(); ++row) {
      if (!is_kept(row)) continue;
      kept.add_ids(all.ids(row));
      kept.add_labels(all.labels(row));
      kept.add_scores(all.scores(row));
      kept.add_times(all.times(row));
    }
    return kept;
  }

  void AppendDays(int first, int last, double gap, int rows = 1000) {
    for (int day = first; day <= last; ++day) ASSERT_THAT(Append(Day(day, gap, rows)), IsOk());
  }

  // The same with the scores of the challenger "next".
  void ShadowDays(int first, int last, double gap, double challengers_gap) {
    AppendDays(first, last, gap);
    for (int day = first; day <= last; ++day) {
      v1::AppendRequest shadow = ScoresAlone(Day(day, challengers_gap));
      shadow.set_challenger("next");
      ASSERT_THAT(Append(shadow), IsOk());
    }
  }

  v1::Monitor CaughtUp() {
    EXPECT_TRUE(Eventually([&] { return Current().lagging_window_count() == 0; }));
    return Current();
  }

  void ExpectSafeToSwitch() {
    const v1::Monitor monitor = CaughtUp();
    EXPECT_EQ(monitor.challengers(0).verdict(), v1::SWITCH_VERDICT_SWITCH);
    EXPECT_THAT(monitor.summary(), HasSubstr("safe to switch"));
  }

  void ExpectALeadInDoubt(v1::SwitchDoubt doubt) {
    const v1::Monitor monitor = CaughtUp();
    EXPECT_GT(monitor.challengers(0).guaranteed().lower(), 0);
    EXPECT_EQ(monitor.challengers(0).doubt(), doubt);
    EXPECT_EQ(monitor.challengers(0).verdict(), v1::SWITCH_VERDICT_UNDECIDED);
    EXPECT_THAT(monitor.summary(), Not(HasSubstr("safe to switch")));
  }

 private:
  std::mt19937_64 random_{1};
  std::normal_distribution<double> noise_;
};

TEST_F(DailyStream, AChallengerThatScoredAtChanceForADayIsNotSafeToSwitchTo) {
  ASSERT_THAT(Create(R"({"floor": 0.7, "challengers": ["next"]})"), IsOk());
  ShadowDays(-12, -2, kAuc80, kAuc95);
  ExpectSafeToSwitch();
  ShadowDays(-1, -1, kAuc80, kAuc50);
  ExpectALeadInDoubt(v1::SWITCH_DOUBT_BEHIND_LATELY);
}

TEST_F(DailyStream, AChallengerThatStoppedWeeksAgoIsNotSafeToSwitchTo) {
  ASSERT_THAT(Create(R"({"floor": 0.7, "challengers": ["next"]})"), IsOk());
  ShadowDays(-20, -16, kAuc80, kAuc95);
  ExpectSafeToSwitch();
  AppendDays(-15, -1, kAuc80);
  ExpectALeadInDoubt(v1::SWITCH_DOUBT_STOPPED);

  // Its lead is then in windows that have left the retention.
  MoveClock(40 * kOneDay);
  AppendDays(38, 39, kAuc80);
  ASSERT_TRUE(Eventually([&] { return Readings().size() == 2; }));
  ExpectALeadInDoubt(v1::SWITCH_DOUBT_STOPPED);
}

TEST_F(DailyStream, AChallengerBelowTheFloorIsNotSafeToSwitchTo) {
  ASSERT_THAT(Create(R"({"floor": 0.88, "challengers": ["next"]})"), IsOk());
  ShadowDays(-8, -1, kAuc70, kAuc80);
  ExpectALeadInDoubt(v1::SWITCH_DOUBT_BELOW_FLOOR);
  ASSERT_THAT(Update(R"({"floor": 0.6})"), IsOk());
  ExpectSafeToSwitch();
}

TEST_F(DailyStream, APromotedChallengerIsANewVersionOnItsOwnScale) {
  ASSERT_THAT(Create(R"({"floor": 0.7, "challengers": ["next"]})"), IsOk());
  ShadowDays(-4, -1, kAuc80, kAuc95);
  EXPECT_THAT(Update(R"({"promote": "other"})"), IsRefused("not one of the monitor's challengers"));
  ASSERT_THAT(Update(R"({"promote": "next"})"), IsOk());
  Restart();
  MoveClock(3 * kOneDay);
  for (int day = 0; day < 3; ++day) {
    v1::AppendRequest rows = Day(day, kAuc95);
    for (double& score : *rows.mutable_scores()) score += 100;
    rows.set_challenger("next");
    ASSERT_THAT(Append(rows), IsOk());
  }

  const v1::Monitor monitor = CaughtUp();
  EXPECT_THAT(monitor.states(), ElementsAre(v1::MONITOR_STATE_OK));
  EXPECT_EQ(monitor.settings().champion(), "next");
  EXPECT_EQ(monitor.challengers_size(), 0);
  EXPECT_EQ(monitor.overall().positive_count(), 7 * 250);
  EXPECT_NEAR(monitor.overall().recent_auc(), 0.95, 0.03);
  ASSERT_EQ(monitor.versions_size(), 1);
  EXPECT_EQ(monitor.versions(0).version(), "next");
  EXPECT_EQ(monitor.versions(0).positive_count(), 3 * 250);
  EXPECT_NEAR(monitor.versions(0).auc(), 0.95, 0.02);
}

TEST_F(DailyStream, ALeadOverTheFormerChampionEndsWithAPromotion) {
  ASSERT_THAT(Create(R"({"floor": 0.6, "challengers": ["next", "best"]})"), IsOk());
  ShadowDays(-5, -1, kAuc70, kAuc85);
  ExpectSafeToSwitch();
  const v1::Monitor monitor = Update(R"({"promote": "best"})").value().monitor();
  ASSERT_EQ(monitor.challengers_size(), 1);
  EXPECT_EQ(monitor.challengers(0).pair_count(), 0);
  EXPECT_EQ(monitor.challengers(0).verdict(), v1::SWITCH_VERDICT_UNDECIDED);

  // Sending the same promotion again costs the challenger nothing.
  MoveClock(5 * kOneDay);
  ShadowDays(0, 4, kAuc95, kAuc85);
  const v1::Challenger later = Update(R"({"promote": "best"})").value().monitor().challengers(0);
  EXPECT_EQ(later.pair_count(), 5 * 250);
  EXPECT_EQ(later.verdict(), v1::SWITCH_VERDICT_KEEP);
}

TEST_F(DailyStream, OldWindowsAreFinalUpToWhenTheirLabelsAreComplete) {
  ASSERT_THAT(Create(R"({"floor": 0.8, "wait": "5184000s", "unlabelled_as_negative": true})"),
              IsOk());
  for (int day = -120; day < -115; ++day) {
    const v1::AppendRequest rows = Day(day, day < -117 ? kAuc85 : kAuc50);
    ASSERT_THAT(Append(ScoresAlone(rows)), IsOk());
    ASSERT_THAT(Append(LabelsAlone(RowsWhere(rows, [&](int row) { return rows.labels(row); }))),
                IsOk());
  }
  const auto complete_until = [&](int64_t time) {
    auto request = Named<v1::UpdateMonitorRequest>("m");
    request.mutable_labels_complete_time()->set_seconds(time);
    return app().monitors().Update(request);
  };
  EXPECT_EQ(CaughtUp().pending_count(), 5 * 750);
  EXPECT_THAT(Current().states(), testing::Contains(v1::MONITOR_STATE_TOO_LITTLE_DATA));
  EXPECT_THAT(complete_until(seconds() + 1), IsRefused("future"));

  ASSERT_THAT(complete_until(StartOfDay(-117)), IsOk());
  Restart();
  EXPECT_EQ(CaughtUp().pending_count(), 2 * 750);
  std::vector<bool> are_final;
  for (const v1::Reading& reading : Readings()) are_final.push_back(reading.window_final());
  EXPECT_THAT(are_final, ElementsAre(true, true, true, false, false));
  EXPECT_FALSE(Current().overall().alarm());

  ASSERT_THAT(complete_until(StartOfDay(-115)), IsOk());
  EXPECT_EQ(CaughtUp().pending_count(), 0);
  EXPECT_EQ(Current().state(), v1::MONITOR_STATE_ALARM);
}

TEST_F(DailyStream, ARestartedSegmentIsOkOnlyOnceALaterWindowShowsItsRecovery) {
  ASSERT_THAT(Create(R"({"floor": 0.7, "max_segments": 2})"), IsOk());
  const auto append_day = [&](int day, double small_gap) {
    v1::AppendRequest rows = Day(day, kAuc95, 3200);
    for (int row = 0; row < rows.ids_size(); ++row) {
      const bool is_small = row % 32 < 4;
      rows.add_segments(is_small ? "small" : "large");
      if (is_small && rows.labels(row)) rows.set_scores(row, rows.scores(row) - kAuc95 + small_gap);
    }
    ASSERT_THAT(Append(rows), IsOk());
  };
  const auto restart = [&] {
    return app().monitors().AcknowledgeAlarm(FromJson<v1::AcknowledgeAlarmRequest>(
        R"({"name": "m", "segment": "small", "restart": true})"));
  };
  for (const int day : {-4, -3}) append_day(day, kAuc44);
  ASSERT_EQ(CaughtUp().state(), v1::MONITOR_STATE_ALARM);
  const v1::Monitor restarted = restart().value();
  ASSERT_EQ(restarted.causes_size(), 1);
  EXPECT_EQ(restarted.state(), v1::MONITOR_STATE_SUSPECTED_FALL);
  EXPECT_EQ(restarted.causes(0).segment(), "small");
  EXPECT_NEAR(restarted.causes(0).value(), 0.44, 0.06);

  for (const int day : {-2, -1}) append_day(day, kAuc44);
  EXPECT_EQ(CaughtUp().state(), v1::MONITOR_STATE_ALARM);
  ASSERT_THAT(restart(), IsOk());
  MoveClock(2 * kOneDay);
  for (const int day : {0, 1}) append_day(day, kAuc85);
  EXPECT_THAT(CaughtUp().states(), ElementsAre(v1::MONITOR_STATE_OK));
}

TEST_F(DailyStream, PartOfADayRaisesNoAlarmUntilTheRestConfirmsIt) {
  ASSERT_THAT(Create(R"({"floor": 0.8})"), IsOk());
  AppendDays(-3, -2, kAuc85);
  const v1::AppendRequest rows = Day(-1, kAuc70, 8000);
  ASSERT_THAT(Append(RowsWhere(rows, [](int row) { return row < 3000; })), IsOk());
  const v1::Monitor part = After(kHour);
  EXPECT_LT(Readings().back().window_upper(), 0.8);
  EXPECT_EQ(part.overall().partial_window_count(), 1);
  EXPECT_THAT(part.states(), ElementsAre(v1::MONITOR_STATE_OK));

  ASSERT_THAT(Append(rows), IsOk());
  EXPECT_EQ(CaughtUp().overall().partial_window_count(), 0);
  EXPECT_EQ(Current().state(), v1::MONITOR_STATE_ALARM);
}

// A healthy day, of which only the high scores have come, in no order.
class CutByScore : public DailyStream {
 protected:
  void SetUp() override {
    DailyStream::SetUp();
    ASSERT_THAT(Create(R"({"floor": 0.8})"), IsOk());
    AppendDays(-3, -2, kAuc85, 6000);
    day_ = Day(-1, kAuc85, 6000);
    ASSERT_THAT(Append(RowsWhere(day_, [&](int row) { return day_.scores(row) > 1; })), IsOk());
  }

  v1::AppendRequest day_;
};

TEST_F(CutByScore, RaisesNothingIfTheRestComesWithinAQuarterOfAnHour) {
  const v1::Monitor cut = After(15 * 60 - 1);
  EXPECT_EQ(cut.overall().partial_window_count(), 1);
  EXPECT_THAT(cut.states(), ElementsAre(v1::MONITOR_STATE_OK));
  ASSERT_THAT(Append(RowsWhere(day_, [&](int row) { return day_.scores(row) <= 1; })), IsOk());
  After(kHour);
  EXPECT_EQ(CaughtUp().overall().partial_window_count(), 0);
  EXPECT_THAT(Current().states(), ElementsAre(v1::MONITOR_STATE_OK));
}

TEST_F(CutByScore, IsJudgedIfTheRestNeverComes) {
  MoveClock(15 * 60);
  ASSERT_TRUE(Eventually([&] { return Current().overall().partial_window_count() == 0; }));
  EXPECT_THAT(Current().states(),
              ElementsAre(v1::MONITOR_STATE_ALARM, v1::MONITOR_STATE_SCORE_SHIFT));
}

// An earlier release wrote this database. Its monitor "empty" has the defaults of that time.
class StoredWithHourlyWindows : public DailyStream {
 protected:
  StoredWithHourlyWindows() {
    std::ofstream(DatabasePath(directory_ / "."), std::ios::binary)
        << ReadTestData("databases/v1_monitors.db");
  }

  std::unique_ptr<Store> OpenStore() override {
    return SqliteDirectory(directory_ / ".")->Open().value();
  }

  v1::Monitor Stored() {
    return app().monitors().Get(Named<v1::GetMonitorRequest>("empty")).value();
  }

 private:
  const ScratchDirectory directory_;
};

TEST_F(StoredWithHourlyWindows, KeepsItsSettingsThroughAnUpdate) {
  MoveClock(Stored().create_time().seconds() - seconds());
  Restart();
  ASSERT_THAT(app().monitors().Update(
                  FromJson<v1::UpdateMonitorRequest>(R"({"name": "empty", "max_segments": 1})")),
              IsOk());
  const auto today = static_cast<int>((seconds() - StartOfDay(0)) / kOneDay);
  for (const int days_ago : {3, 2, 1}) {
    // A floor from the stream would page for the last day, and so would a watch on the scores.
    v1::AppendRequest rows = Day(today - days_ago, days_ago > 1 ? kAuc95 : kAuc70);
    for (double& score : *rows.mutable_scores()) score += days_ago > 1 ? 0 : 100;
    rows.set_name("empty");
    ASSERT_THAT(Send(app().monitors(), &Monitors::Append, rows), IsOk());
  }

  const auto listing = Named<v1::ListReadingsRequest>("empty");
  EXPECT_EQ(app().monitors().ListReadings(listing, unlimited_)->readings_size(), 3 * 24);
  const v1::Monitor monitor = Stored();
  EXPECT_EQ(monitor.settings().window().seconds(), kHour);
  EXPECT_EQ(monitor.overall().floor(), 0.5);
  EXPECT_EQ(monitor.settings().shift_size(), 0);
  EXPECT_THAT(monitor.states(), ElementsAre(v1::MONITOR_STATE_OK));
}

}  // namespace
}  // namespace rankbound::server
