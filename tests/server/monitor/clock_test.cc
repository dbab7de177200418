// What a wrong clock can and cannot do to a monitor.

#include <atomic>
#include <string>

#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

// Has a window with all its labels, one whose rows wait, and a label that awaits its score.
class WrongClock : public MonitorFixture {
 protected:
  static constexpr int64_t kFortyDays = 40 * kOneDay;

  void SetUp() override {
    webhook_ = [this](const std::string&, const std::stop_token&) {
      ++messages_;
      return absl::OkStatus();
    };
    MonitorFixture::SetUp();
    ASSERT_THAT(Create(R"({"window": "3600s", "wait": "86400s", "retention": "259200s",
                           "silence": "7200s"})"),
                IsOk());
    ASSERT_THAT(Append(Marked(RowsOfHoursAgo(3))), IsOk());
    ASSERT_THAT(Append(ScoresAlone(RowsOfHoursAgo(2))), IsOk());
    ASSERT_THAT(Append(R"({"ids": ["early"], "labels": [true]})"), IsOk());
  }

  static v1::AppendRequest Marked(v1::AppendRequest request) {
    request.set_request_id("marked");
    return request;
  }

  // In steps, as the ticks would see it pass.
  void LetPass(int64_t seconds) {
    After(0);
    for (int step = 0; step < 2; ++step) After(seconds / 2);
  }

  void ExpectNothingLost() {
    EXPECT_GE(Current().pending_count(), 100);
    EXPECT_EQ(Current().unmatched_count(), 1);
    EXPECT_EQ(Append(Marked(HundredRows("other")))->conflict_count(), 100);
    const v1::AppendResponse labels = Append(LabelsAlone(RowsOfHoursAgo(2))).value();
    EXPECT_EQ(labels.accepted_count(), 100);
    EXPECT_EQ(labels.unmatched_count(), 0);
    EXPECT_EQ(Append(RowsOfHoursAgo(3))->duplicate_count(), 100);
    EXPECT_EQ(Append(ScoresAlone(RowsOfHoursAgo(4)))->accepted_count(), 100);
    EXPECT_EQ(Current().late_count(), 0);
  }

  std::atomic<int> messages_ = 0;
};

TEST_F(WrongClock, AJumpEitherWayThatDoesNotHoldLeavesNoTrace) {
  const std::string before = After(0).SerializeAsString();
  for (const int64_t error : {kFortyDays, -kFortyDays}) {
    SetClockError(error);
    LetPass(2);
    app().monitors().Tick();
    EXPECT_EQ(Current().SerializeAsString(), before);
    SetClockError(0);
  }
  Restart();
  EXPECT_EQ(Current().SerializeAsString(), before);
  EXPECT_EQ(messages_, 0);
  ExpectNothingLost();
}

TEST_F(WrongClock, RowsThatComeDuringAJumpGetTheRightTime) {
  for (const int64_t error : {kFortyDays, -kFortyDays}) {
    SetClockError(error);
    const v1::AppendResponse timeless = Append(HundredRows(std::to_string(error))).value();
    EXPECT_EQ(timeless.monitor().last_score_time().seconds(), seconds());
    EXPECT_EQ(Readings().back().window_start().seconds(), seconds() / kHour * kHour);
    EXPECT_EQ(Append(UnlabelledRow(std::to_string(error)))->accepted_count(), 1);
  }
}

TEST_F(WrongClock, AStartFortyDaysAheadErasesNothingAndPagesNobody) {
  Stop();
  SetClockError(kFortyDays);
  Restart();
  for (int second = 0; second < 2; ++second) {
    app().monitors().Tick();
    MoveClock(1);
  }
  SetClockError(0);
  ASSERT_TRUE(Eventually([&] { return Current().pending_count() == 100; }));
  EXPECT_EQ(Current().undelivered_count() + messages_, 0);
  Restart();
  ExpectNothingLost();
}

TEST_F(WrongClock, WhatAWrongStartStampedIsMovedBack) {
  Stop();
  SetClockError(kFortyDays);
  Restart();
  ASSERT_EQ(Append(UnlabelledRow("meanwhile"))->accepted_count(), 1);
  LetPass(2);
  Stop();
  SetClockError(0);
  Restart();
  const v1::Monitor healed = After(0);
  EXPECT_EQ(healed.last_score_time().seconds(), seconds());
  EXPECT_EQ(healed.pending_count(), 101);
  ExpectNothingLost();
  EXPECT_EQ(After(kOneDay + 1).pending_count(), 0);
  EXPECT_THAT(Current().states(), testing::Contains(v1::MONITOR_STATE_NO_RECENT_ROWS));
}

TEST_F(WrongClock, AStartFarBehindGoesOnFromTheStoredTime) {
  Stop();
  SetClockError(-kStartSeconds);
  Restart();
  MoveClock(5);
  ASSERT_THAT(Append(ScoresAlone(HundredRows("a"))), IsOk());
  EXPECT_EQ(Readings().back().window_start().seconds(), seconds() / kHour * kHour);
  SetClockError(0);
  EXPECT_EQ(After(0).pending_count(), 200);
  ExpectNothingLost();
}

TEST_F(WrongClock, AJumpThatHoldsForHoursIsFollowedAndStillErasesNothing) {
  SetClockError(kFortyDays);
  LetPass(5 * kHour);
  EXPECT_EQ(Current().pending_count(), 0);
  SetClockError(0);
  After(0);
  ExpectNothingLost();
}

TEST_F(WrongClock, AfterWeeksOffTheRetentionCatchesUpWithinADay) {
  Stop();
  MoveClock(kFortyDays);
  Restart();
  EXPECT_EQ(Append(HundredRows("a"))->monitor().last_score_time().seconds(), seconds());
  LetPass(kHour);
  EXPECT_EQ(Readings().size(), 3);
  LetPass(kOneDay);
  EXPECT_EQ(Readings().size(), 1);
  EXPECT_EQ(Current().unmatched_count(), 0);
}

}  // namespace
}  // namespace rankbound::server
