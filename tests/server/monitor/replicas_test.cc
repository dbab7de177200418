#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "core/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/app/model/models.h"
#include "server/jobs/job_runner.h"
#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

// The fixture's application, and a second one on the same database.
class TwoReplicas : public MonitorFixture {
 protected:
  void SetUp() override {
    if (TestDatabase() == nullptr) GTEST_SKIP() << "runs in the pass on PostgreSQL";
    webhook_ = [this](const std::string&, const std::stop_token&) {
      std::this_thread::sleep_for(
          std::chrono::milliseconds(300));  // Longer than the other's round.
      ++deliveries_;
      return absl::OkStatus();
    };
    Restart({.max_running_runs = 1});
    other_ = Application::Create(
                 place_.location()->Open().value(),
                 {.now = [this] { return absl::FromUnixSeconds(seconds()); }, .webhook = webhook_})
                 .value();
  }

  void TearDown() override {
    other_.reset();
    Stop();
  }

  absl::StatusOr<v1::AppendResponse> AppendThere(v1::AppendRequest request) {
    request.set_name("m");
    RequestStream requests(request);
    Work work;
    return other_->monitors().Append(requests, work);
  }

  absl::StatusOr<v1::Monitor> There() {
    return other_->monitors().Get(Named<v1::GetMonitorRequest>("m"));
  }

  // It stays queued here, behind a job that ends when this replica stops.
  v1::Run QueueARun() {
    EXPECT_THAT(Upload("radar", ReadTestData("uci/ionosphere.csv")), IsOk());
    EXPECT_THAT(app().backend().jobs.Submit(
                    "busy", [](Work& work) { Eventually([&] { return !work.Check().ok(); }); }),
                IsOk());
    return app()
        .runs()
        .Create(FromJson<v1::CreateRunRequest>(R"({"dataset": "radar", "label": "Class",
        "positive": "good", "settings": {"learner": "svm", "kernel": "linear"}})"))
        .value();
  }

  v1::RunState StateThere(const v1::Run& run) {
    return other_->runs().Get(Named<v1::GetRunRequest>(run.name()))->state();
  }

  std::atomic<int> deliveries_ = 0;
  std::unique_ptr<Application> other_;
};

TEST_F(TwoReplicas, EachSeesAtOnceWhatTheOtherAcknowledged) {
  ASSERT_THAT(Create(), IsOk());
  for (int hours = 5; hours > 0; --hours) {
    ASSERT_THAT(Append(ScoresAlone(RowsOfHoursAgo(hours))), IsOk());
    EXPECT_EQ(AppendThere(LabelsAlone(RowsOfHoursAgo(hours)))->accepted_count(), 100);
    EXPECT_EQ(Append(RowsOfHoursAgo(hours))->duplicate_count(), 100);
  }
  ASSERT_THAT(Update(R"({"floor": 0.9})"), IsOk());
  EXPECT_EQ(There()->SerializeAsString(), Current().SerializeAsString());
  After(31 * kOneDay);
  EXPECT_EQ(other_->monitors()
                .ListReadings(Named<v1::ListReadingsRequest>("m"), unlimited_)
                ->readings_size(),
            0);
  EXPECT_EQ(There()->overall().positive_count(), 5 * 34);
}

TEST_F(TwoReplicas, AppendsAtTheSameTimeLoseNothing) {
  ASSERT_THAT(Create(), IsOk());
  std::jthread there([&] {
    for (int batch = 0; batch < 30; ++batch)
      EXPECT_THAT(AppendThere(HundredRows(fmt::format("b{}", batch))), IsOk());
  });
  for (int batch = 0; batch < 30; ++batch)
    EXPECT_THAT(Append(HundredRows(fmt::format("a{}", batch))), IsOk());
  there.join();
  EXPECT_EQ(Current().overall().positive_count(), 60 * 34);
}

TEST_F(TwoReplicas, AMonitorThatWasMadeAgainIsNotTakenForTheOldOne) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(AppendThere(HundredRows("a", -1)), IsOk());
  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(HundredRows("a")), IsOk());
  EXPECT_EQ(There()->overall().auc(), 1);
  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());
  EXPECT_TRUE(Eventually([&] { return other_->monitors().Snapshots().empty(); }));
}

TEST_F(TwoReplicas, AMonitorThatAnotherHoldsDoesNotStallTheRest) {
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(HundredRows("a")), IsOk());
  const auto holder = place_.location()->Open().value();
  const auto turn = holder->monitors().TakeTurn("monitors/m", /*waits=*/true).value();
  const int64_t revision = StoredNow()->version.revision;
  MoveClock(40 * kOneDay);
  app().monitors().Tick();
  EXPECT_TRUE(
      absl::IsAlreadyExists(holder->monitors().TakeTurn("monitors/m", /*waits=*/false).status()));
  EXPECT_EQ(StoredNow()->version.revision, revision);
}

TEST_F(TwoReplicas, ATurnDoesNotLieIdleWhileItsReplicaLives) {
  const auto turn = app().backend().store.monitors().TakeTurn("held", /*waits=*/true).value();
  const auto observer =
      PostgresConnection::Open(PostgresAddress::Parse(TestDatabase()).value()).value();
  EXPECT_TRUE(Eventually([&] {
    return observer
               ->QueryInteger(
                   "SELECT count(*) FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE locktype "
                   "= 'advisory' AND state = 'idle in transaction' AND query = 'SELECT 1'")
               .value() > 0;
  }));
}

// As while a standby is promoted, or the database is frozen.
TEST_F(TwoReplicas, NoLeaseRunsOutWhileNobodyCanRenew) {
  const ScratchStore place;
  const auto first = place.location(std::chrono::milliseconds(2100))->Open().value();
  const auto second = place.location(std::chrono::milliseconds(2100))->Open().value();
  ASSERT_TRUE(second->leases().Claim("task").value());
  std::this_thread::sleep_for(std::chrono::milliseconds(2200));
  ASSERT_THAT(first->leases().Renew(), IsOk());
  EXPECT_FALSE(first->leases().Claim("task").value());
  EXPECT_TRUE(Eventually(
      [&] { return first->leases().Renew().ok() && first->leases().Claim("task").value(); }));
}

TEST_F(TwoReplicas, AFullBudgetDoesNotSetAMonitorAside) {
  ASSERT_THAT(Create(), IsOk());
  MemoryBudget& memory = app().backend().memory;
  {
    Work greedy(nullptr, memory);
    ASSERT_THAT(greedy.Reserve(memory.limit() - memory.used(), "a large call"), IsOk());
    ASSERT_THAT(AppendThere(HundredRows("a")), IsOk());
    EXPECT_TRUE(
        absl::IsUnavailable(app().monitors().Get(Named<v1::GetMonitorRequest>("m")).status()));
    EXPECT_EQ(app().monitors().List({}, unlimited_)->set_aside_size(), 0);
  }
  EXPECT_EQ(Current().overall().positive_count(), 34);
}

TEST_F(TwoReplicas, AnAlarmIsDeliveredOnce) {
  ASSERT_THAT(CreateHourly(), IsOk());
  ASSERT_TRUE(Append(RowsOfHoursAgo(1, -1))->monitor().overall().alarm());
  ASSERT_TRUE(Eventually([&] { return There()->undelivered_count() == 0; }));
  other_.reset();
  Stop();
  EXPECT_EQ(deliveries_, 1);
}

TEST_F(TwoReplicas, ARunStaysWithItsReplicaUntilThatStops) {
  const v1::Run run = QueueARun();
  std::this_thread::sleep_for(std::chrono::milliseconds(700));
  EXPECT_EQ(StateThere(run), v1::RUN_STATE_QUEUED);
  Stop();
  EXPECT_TRUE(Eventually([&] { return StateThere(run) == v1::RUN_STATE_SUCCEEDED; }));
}

TEST_F(TwoReplicas, EitherCanCancelARun) {
  const v1::Run run = QueueARun();
  EXPECT_EQ(other_->runs().Cancel(Named<v1::CancelRunRequest>(run.name()))->state(),
            v1::RUN_STATE_CANCELLED);
  app().backend().jobs.Cancel("busy");
  ASSERT_TRUE(Eventually([&] { return app().backend().jobs.HasFreeThread(); }));
  EXPECT_EQ(AwaitRun(run.name()).state(), v1::RUN_STATE_CANCELLED);
  EXPECT_EQ(app().models().List({}, unlimited_)->models_size(), 0);
}

TEST_F(TwoReplicas, AnUploadIsClearedUpOnlyOnceItsLeaseHasRunOut) {
  const auto silent = place_.location(std::chrono::hours(1))->Open().value();
  const int64_t id = silent->contents().AddChunk({}, "half an upload")->id;
  ASSERT_TRUE(silent->leases().Claim("task").value());
  Store& store = app().backend().store;
  ASSERT_THAT(store.contents().RemoveAbandoned(ToTheEnd), IsOk());
  EXPECT_TRUE(store.contents().Chunk(id, 0)->has_value());
  EXPECT_FALSE(store.leases().Claim("task").value());

  place_.Alter("UPDATE processes SET lease = '0s' WHERE lease = '1h'");
  ASSERT_THAT(store.contents().RemoveAbandoned(ToTheEnd), IsOk());
  EXPECT_FALSE(store.contents().Chunk(id, 0)->has_value());
  EXPECT_TRUE(store.leases().Claim("task").value());
  EXPECT_FALSE(silent->leases().Claim("task").value());
}

}  // namespace

}  // namespace rankbound::server
