#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MonitorCalls : public MonitorFixture {
 protected:
  // Of the rows in all windows that the tests can have filled.
  int64_t StoredRowBytes() {
    int64_t bytes = 0;
    const auto count = [&](std::string_view page) {
      bytes += std::ssize(page);
      return absl::OkStatus();
    };
    MonitorStore& store = app().backend().store.monitors();
    for (int64_t window = kStartSeconds / 60; window <= seconds() / 60; ++window) {
      EXPECT_THAT(store.VisitPages("monitors/m", window, INT64_MAX, count), IsOk());
    }
    return bytes;
  }

  void ExpectNoGrowthPastRetention() {
    ASSERT_THAT(Create(R"({"window": "60s", "retention": "600s"})"), IsOk());
    for (int minute = 0; minute < 12; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    const int64_t memory = app().backend().memory.used();
    const int64_t disk = StoredRowBytes();
    for (int minute = 0; minute < 30; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    EXPECT_GT(memory, 0);
    // Ids go in whole runs, so their filters come and go in steps.
    EXPECT_LE(app().backend().memory.used(), memory * 5 / 4);
    EXPECT_EQ(StoredRowBytes(), disk);
  }
};

TEST_F(MonitorCalls, ANameIsTakenOnceButItsOwnRequestMayBeRepeated) {
  Restart({.max_monitors = 1});
  ASSERT_THAT(Create("{}", "m", "first"), IsOk());
  EXPECT_THAT(Create("{}", "m", "first"), IsOk());
  EXPECT_THAT(Create("{}", "m", "second"),
              FailsWith(absl::StatusCode::kAlreadyExists, "monitors/m"));
  EXPECT_THAT(Create("{}", "n"), FailsWith(absl::StatusCode::kResourceExhausted, "monitors"));
  EXPECT_THAT(Create(R"({"floor": 1.5})", "n"), IsRefused("floor"));
}

TEST_F(MonitorCalls, EachRowIsNewARepeatOrAConflict) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["a", "b"], "scores": [1, 2], "labels": [false, true]})"), IsOk());
  const auto second =
      Append(R"({"ids": ["a", "b", "c"], "scores": [1, 5, 3], "labels": [false, true, true]})");
  ASSERT_THAT(second, IsOk());
  EXPECT_EQ(second->duplicate_count(), 1);
  EXPECT_THAT(second->conflicting_ids(), ElementsAre("b"));
  EXPECT_EQ(second->accepted_count(), 1);
  EXPECT_EQ(second->monitor().overall().positive_count(), 2);
}

TEST_F(MonitorCalls, ABatchWithOneBadRowAddsNothing) {
  ASSERT_THAT(Create(), IsOk());
  v1::AppendRequest request = HundredRows("a");
  for (int row = 0; row < 100; ++row) request.add_weights(row < 99 ? 1 : -1);
  EXPECT_THAT(Append(request), IsRefused("index 99"));
  EXPECT_EQ(Append(HundredRows("a"))->accepted_count(), 100);
}

TEST_F(MonitorCalls, ALabelThatMatchesNoScoreIsKeptAndReported) {
  ASSERT_THAT(Create(), IsOk());
  const auto early = Append(LabelsAlone(HundredRows("a"))).value();
  EXPECT_THAT(early.warnings(), ElementsAre(HasSubstr("matches no score: 100.")));
  EXPECT_THAT(early.monitor().summary(), HasSubstr("match no score: 100."));
  const v1::Monitor joined = Append(ScoresAlone(HundredRows("a")))->monitor();
  EXPECT_EQ(joined.unmatched_count(), 0);
  EXPECT_EQ(joined.overall().auc(), 1);
}

TEST_F(MonitorCalls, WholeNumbersJoinHoweverAFloatSpellsThem) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["7", "100000", "1200000", "x"], "scores": [1, 2, 3, 4]})"),
              IsOk());
  const auto labels =
      Append(R"({"ids": ["7.0", "1e+05", "1.2e+06", "x.0"], "labels": [true, true, true, true]})");
  EXPECT_EQ(labels->unmatched_count(), 1);
  EXPECT_EQ(labels->monitor().pending_count(), 1);
}

TEST_F(MonitorCalls, ARequestIdThatComesWithOtherRowsIsReported) {
  ASSERT_THAT(Create(), IsOk());
  const auto send = [&](const std::string& prefix) {
    v1::AppendRequest request = HundredRows(prefix);
    request.set_request_id("once");
    return Append(request).value();
  };
  EXPECT_EQ(send("a").accepted_count(), 100);
  Restart();
  EXPECT_EQ(send("a").duplicate_count(), 100);
  const v1::AppendResponse other = send("b");
  EXPECT_EQ(other.conflict_count(), 100);
  EXPECT_THAT(other.warnings(), ElementsAre(HasSubstr("`request_id` was used before")));
}

TEST_F(MonitorCalls, AGrowingFileWithoutIdsCountsEachRowOnceOrSaysThatItCannot) {
  ASSERT_THAT(Create(), IsOk());
  const auto first_rows = [](int count) {
    v1::AppendRequest request = HundredRows("");
    request.clear_ids();
    request.mutable_scores()->Truncate(count);
    request.mutable_labels()->Truncate(count);
    return request;
  };
  ASSERT_THAT(Append(first_rows(40)), IsOk());
  for (const int count : {70, 100}) {
    const v1::AppendResponse grown = Append(first_rows(count)).value();
    EXPECT_EQ(grown.accepted_count(), 30);
    EXPECT_THAT(grown.warnings(), ElementsAre(HasSubstr("growing file")));
  }
  v1::AppendRequest edited = first_rows(100);
  edited.set_scores(50, -1);
  EXPECT_THAT(Append(edited)->warnings(), ElementsAre(HasSubstr("counted twice")));
}

TEST_F(MonitorCalls, EveryIdIsFoundAgainAfterMergesAndARestart) {
  ASSERT_THAT(Create(), IsOk());
  constexpr int kBatches = 70;
  for (int batch = 0; batch < kBatches; ++batch) {
    ASSERT_THAT(Append(ScoresAlone(HundredRows(std::to_string(batch)))), IsOk());
  }
  Restart();
  for (const int accepted : {100, 0}) {
    for (int batch = 0; batch < kBatches; ++batch) {
      const auto response = Append(LabelsAlone(HundredRows(std::to_string(batch)))).value();
      ASSERT_EQ(response.accepted_count(), accepted);
      ASSERT_EQ(response.unmatched_count(), 0);
    }
  }
  EXPECT_EQ(Current().overall().positive_count(), kBatches * 34);
  EXPECT_LT(StoredNow()->filters.size(), 30);
}

TEST_F(MonitorCalls, TooManyWaitingRowsAreRefusedButTheirLabelsAreNot) {
  Restart({.max_pending_labels = 150});
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(ScoresAlone(HundredRows("a"))), IsOk());
  EXPECT_THAT(Append(ScoresAlone(HundredRows("b"))),
              FailsWith(absl::StatusCode::kResourceExhausted, "--max-pending-labels"));
  ASSERT_THAT(Append(LabelsAlone(HundredRows("a"))), IsOk());
  EXPECT_EQ(Append(ScoresAlone(HundredRows("b")))->accepted_count(), 100);
}

TEST_F(MonitorCalls, AnAlarmOutlivesARestartOfTheServerAndEndsOnlyOnRequest) {
  ASSERT_THAT(Create(R"({"floor": 0.8, "window": "60s"})"), IsOk());
  for (int minute = 0; minute < 5; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
  EXPECT_FALSE(Current().overall().alarm());
  for (int minute = 0; minute < 5; ++minute) ASSERT_THAT(AppendMinute(-1), IsOk());
  const v1::Monitor before = Current();
  ASSERT_TRUE(before.overall().alarm());
  Restart();
  EXPECT_EQ(Current().SerializeAsString(), before.SerializeAsString());

  auto request = Named<v1::AcknowledgeAlarmRequest>("m");
  const v1::Reading seen = app().monitors().AcknowledgeAlarm(request)->overall();
  EXPECT_TRUE(seen.alarm() && seen.acknowledged());
  request.set_restart(true);
  EXPECT_FALSE(app().monitors().AcknowledgeAlarm(request)->overall().alarm());
}

TEST_F(MonitorCalls, OnlyALargePageOfReadingsNeedsRoomInTheMemoryBudget) {
  ASSERT_THAT(Create(R"({"window": "60s"})"), IsOk());
  for (int minute = 0; minute < 700; ++minute) ASSERT_THAT(AppendMinute(1), IsOk());
  MemoryBudget spent(0);
  Work work(nullptr, spent);
  auto request = Named<v1::ListReadingsRequest>("m");
  EXPECT_TRUE(absl::IsResourceExhausted(app().monitors().ListReadings(request, work).status()));
  request.set_page_size(50);
  EXPECT_THAT(app().monitors().ListReadings(request, work), IsOk());
}

TEST_F(MonitorCalls, ReadingsComeInPagesAndEndWithTheOpenWindow) {
  ASSERT_THAT(Create(R"({"window": "60s"})"), IsOk());
  for (const int direction : {1, -1, 1}) ASSERT_THAT(AppendMinute(direction), IsOk());
  auto request = Named<v1::ListReadingsRequest>("m");
  request.set_page_size(2);
  const auto first = app().monitors().ListReadings(request, unlimited_).value();
  request.set_page_token(first.next_page_token());
  const auto last = app().monitors().ListReadings(request, unlimited_).value();
  ASSERT_EQ(first.readings_size(), 2);
  EXPECT_EQ(first.readings(0).window_auc(), 1);
  EXPECT_EQ(first.readings(1).window_auc(), 0);
  ASSERT_EQ(last.readings_size(), 1);
  EXPECT_FALSE(last.readings(0).window_complete());
  EXPECT_EQ(last.next_page_token(), "");
}

TEST_F(MonitorCalls, DeletingGivesBackMemoryAndDisk) {
  ASSERT_THAT(Create(R"({"window": "60s"})"), IsOk());
  ASSERT_THAT(AppendMinute(), IsOk());
  ASSERT_GT(StoredRowBytes(), 0);
  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());
  EXPECT_THAT(AppendMinute(), FailsWith(absl::StatusCode::kNotFound, "monitors/m"));
  EXPECT_TRUE(Eventually([&] { return app().backend().memory.used() == 0; }));
  EXPECT_EQ(StoredRowBytes(), 0);
}

TEST_F(MonitorCalls, RetentionBoundsMemoryAndDiskButNotTheEvidence) {
  ExpectNoGrowthPastRetention();
  EXPECT_EQ(AppendMinute()->monitor().overall().positive_count(), 43 * 34);
}

TEST_F(MonitorCalls, IdsAreForgottenSoonerWhenThereAreTooMany) {
  Restart({.max_remembered_ids = 250});
  ExpectNoGrowthPastRetention();
  EXPECT_LT(StoredRowBytes(), 400 * 37);
}

TEST_F(MonitorCalls, OneRowFromAFastClockSwitchesNoLimitOff) {
  Restart({.max_remembered_ids = 250});
  ASSERT_THAT(Create(R"({"window": "60s", "retention": "600s", "floor": 0.8})"), IsOk());
  ASSERT_THAT(Append(fmt::format(R"({{"scores": [1], "labels": [true], "times": [{}]}})",
                                 seconds() + 23 * kHour)),
              IsOk());
  for (int minute = 0; minute < 30; ++minute) ASSERT_EQ(AppendMinute()->accepted_count(), 100);
  EXPECT_LT(StoredRowBytes(), 400 * 37);
  EXPECT_LE(Readings().size(), 13);
  ASSERT_THAT(AppendMinute(-1), IsOk());
  EXPECT_TRUE(After(60).overall().alarm());
}

TEST_F(MonitorCalls, RetentionRunsWithoutAWrite) {
  ASSERT_THAT(Create(R"({"window": "60s", "retention": "600s"})"), IsOk());
  const v1::Reading before = AppendMinute()->monitor().overall();
  MoveClock(700);
  EXPECT_TRUE(Eventually([&] { return Readings().empty(); }));
  EXPECT_EQ(StoredRowBytes(), 0);
  EXPECT_THAT(StoredNow()->filters, testing::IsEmpty());
  EXPECT_EQ(Current().overall().lower(), before.lower());
}

TEST_F(MonitorCalls, AFailedWriteLeavesNoTrace) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(AppendMinute(), IsOk());
  disk_is_full_ = true;
  EXPECT_THAT(Append(HundredRows("a")),
              FailsWith(absl::StatusCode::kResourceExhausted, "injected"));
  EXPECT_EQ(Current().overall().positive_count(), 34);
  disk_is_full_ = false;
  EXPECT_EQ(Append(HundredRows("a"))->accepted_count(), 100);
  EXPECT_EQ(Current().overall().positive_count(), 2 * 34);
}

TEST_F(MonitorCalls, ConcurrentProducersAndReadersCountEachRowOnce) {
  ASSERT_THAT(Create(R"({"window": "60s"})"), IsOk());
  constexpr int kBatches = 30;
  std::atomic<int64_t> accepted = 0;
  std::vector<std::jthread> threads;
  for (int producer = 0; producer < 3; ++producer) {
    threads.emplace_back([&] {
      for (int batch = 0; batch < kBatches; ++batch) {
        MoveClock(10);
        accepted += Append(HundredRows(std::to_string(batch))).value().accepted_count();
      }
    });
  }
  threads.emplace_back([&] {
    for (int look = 0; look < kBatches; ++look) {
      EXPECT_EQ(Current().overall().positive_count() % 34, 0);
      EXPECT_THAT(app().monitors().ListReadings(Named<v1::ListReadingsRequest>("m"), unlimited_),
                  IsOk());
      EXPECT_THAT(Create("{}", "other"), IsOk());
      app().monitors().Tick();
      EXPECT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("other")), IsOk());
    }
  });
  threads.clear();
  EXPECT_EQ(accepted, kBatches * 100);
  EXPECT_EQ(Current().overall().positive_count(), kBatches * 34);
}

}  // namespace
}  // namespace rankbound::server
