#include "server/app/monitor/monitors.h"

#include <limits>

#include "core/sequential/ledger_row.h"
#include "tests/server/application_fixture.h"
#include "tests/server/faulty_store.h"

namespace rankbound::server {
namespace {

class MonitorCalls : public ApplicationFixture {
 protected:
  std::unique_ptr<Store> OpenStore() override {
    return std::make_unique<FaultyStore>(ApplicationFixture::OpenStore(), disk_is_full_);
  }

  absl::StatusOr<v1::Monitor> Create(std::string_view settings = "{}", const std::string& id = "m",
                                     const std::string& request_id = "") {
    v1::CreateMonitorRequest request;
    request.set_monitor_id(id);
    request.set_request_id(request_id);
    *request.mutable_settings() = FromJson<v1::MonitorSettings>(settings);
    return app().monitors().Create(request);
  }

  absl::StatusOr<v1::AppendResponse> Append(v1::AppendRequest request) {
    request.set_name("m");
    return Send(app().monitors(), &Monitors::Append, request);
  }
  absl::StatusOr<v1::AppendResponse> Append(std::string_view json) {
    return Append(FromJson<v1::AppendRequest>(json));
  }

  // 34 positives and 66 negatives, whose AUC is `direction` > 0 ? 1 : 0.
  static v1::AppendRequest HundredRows(const std::string& id_prefix, int direction = 1) {
    v1::AppendRequest request;
    for (int row = 0; row < 100; ++row) {
      request.add_ids(fmt::format("{}-{}", id_prefix, row));
      request.add_labels(row % 3 == 0);
      request.add_scores(direction * (row + 100 * (row % 3 == 0)));
    }
    return request;
  }

  absl::StatusOr<v1::AppendResponse> AppendMinute(int direction = 1) {
    MoveClock(60);
    return Append(HundredRows(std::to_string(seconds()), direction));
  }

  v1::Monitor Current() { return app().monitors().Get(Named<v1::GetMonitorRequest>("m")).value(); }

  int64_t StoredBytes() {
    MonitorStore& store = app().backend().store.monitors();
    const ReadingRange all = {.last_start = std::numeric_limits<int64_t>::max(), .limit = 1000};
    int64_t bytes = std::ssize(*store.Readings("monitors/m", all));
    const auto count = [&](std::string_view receipt, std::string_view rows) {
      bytes += std::ssize(receipt) + std::ssize(rows);
      return absl::OkStatus();
    };
    EXPECT_THAT(store.VisitPages("monitors/m", count), IsOk());
    return bytes;
  }

  void ExpectNoGrowthPastRetention() {
    ASSERT_THAT(Create(R"({"window": "60s", "retention": "600s"})"), IsOk());
    for (int minute = 0; minute < 12; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    const int64_t memory = app().backend().memory.used();
    const int64_t disk = StoredBytes();
    for (int minute = 0; minute < 30; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    EXPECT_GT(memory, 0);
    EXPECT_EQ(app().backend().memory.used(), memory);
    EXPECT_EQ(StoredBytes(), disk);
  }

  std::atomic<bool> disk_is_full_ = false;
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
  EXPECT_THAT(second->conflicting_ids(), testing::ElementsAre("b"));
  EXPECT_EQ(second->accepted_count(), 1);
  EXPECT_EQ(second->monitor().overall().positive_count(), 2);
}

TEST_F(MonitorCalls, ABatchWithOneBadRowAddsNothing) {
  ASSERT_THAT(Create(), IsOk());
  v1::AppendRequest request = HundredRows("a");
  request.set_scores(99, std::numeric_limits<double>::quiet_NaN());
  EXPECT_THAT(Append(request), IsRefused("NaN"));
  EXPECT_EQ(Append(HundredRows("a"))->accepted_count(), 100);
}

TEST_F(MonitorCalls, AScoreWaitsForItsLabelUntilItsTimeRunsOut) {
  ASSERT_THAT(Create(R"({"wait": "60s", "hold": "0s"})"), IsOk());
  ASSERT_THAT(Append(R"({"ids": ["a", "b"], "scores": [1, 2]})"), IsOk());
  EXPECT_EQ(Current().pending_count(), 2);
  ASSERT_THAT(Append(R"({"ids": ["a"], "labels": [true]})"), IsOk());
  MoveClock(61);
  ASSERT_TRUE(Eventually([&] { return Current().pending_count() == 0; }));
  EXPECT_EQ(Current().overall().positive_count(), 1);
  EXPECT_EQ(Current().overall().unlabelled_count(), 1);
  EXPECT_EQ(Append(R"({"ids": ["b"], "labels": [true]})")->late_count(), 1);
}

TEST_F(MonitorCalls, AnAlarmOutlivesARestartOfTheServerAndEndsOnlyOnRequest) {
  ASSERT_THAT(Create(R"({"floor": 0.8})"), IsOk());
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

TEST_F(MonitorCalls, ReadingsComeInPagesAndEndWithTheOpenWindow) {
  ASSERT_THAT(Create(R"({"window": "60s"})"), IsOk());
  for (const int direction : {1, -1, 1}) ASSERT_THAT(AppendMinute(direction), IsOk());
  auto request = Named<v1::ListReadingsRequest>("m");
  request.set_page_size(2);
  const auto first = app().monitors().ListReadings(request).value();
  request.set_page_token(first.next_page_token());
  const auto last = app().monitors().ListReadings(request).value();
  ASSERT_EQ(first.readings_size(), 2);
  EXPECT_EQ(first.readings(0).window_auc(), 1);
  EXPECT_EQ(first.readings(1).window_auc(), 0);
  ASSERT_EQ(last.readings_size(), 1);
  EXPECT_FALSE(last.readings(0).window_complete());
  EXPECT_EQ(last.next_page_token(), "");
}

TEST_F(MonitorCalls, DeletingGivesBackMemoryAndDisk) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(AppendMinute(), IsOk());
  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());
  EXPECT_THAT(AppendMinute(), FailsWith(absl::StatusCode::kNotFound, "monitors/m"));
  EXPECT_TRUE(Eventually([&] { return app().backend().memory.used() == 0; }));
  EXPECT_EQ(StoredBytes(), 0);
}

TEST_F(MonitorCalls, RetentionBoundsMemoryAndDiskButNotTheEvidence) {
  ExpectNoGrowthPastRetention();
  EXPECT_EQ(AppendMinute()->monitor().overall().positive_count(), 43 * 34);
}

TEST_F(MonitorCalls, IdsAreForgottenSoonerWhenThereAreTooMany) {
  Restart({.max_remembered_ids = 250});
  ExpectNoGrowthPastRetention();
  EXPECT_LT(StoredBytes(), 250 * sizeof(LedgerRow));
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
      EXPECT_THAT(app().monitors().ListReadings(Named<v1::ListReadingsRequest>("m")), IsOk());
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
