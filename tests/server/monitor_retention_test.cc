#include "server/app/application.h"
#include "server/app/monitor/monitors.h"
#include "tests/support/helpers.h"

namespace rankbound::server {
namespace {

// A monitor with windows of a minute and a retention of ten, on a clock that the test moves.
class MonitorRetention : public testing::Test {
 protected:
  void Start(Limits limits = {}) {
    const auto now = [this] { return absl::FromUnixSeconds(seconds_); };
    application_ =
        Application::Create(Database::InMemory().value(), {.limits = limits, .now = now}).value();
    v1::CreateMonitorRequest create;
    create.set_monitor_id("m");
    create.mutable_settings()->mutable_window()->set_seconds(60);
    create.mutable_settings()->mutable_retention()->set_seconds(600);
    ASSERT_THAT(application_->monitors().Create(create), IsOk());
  }

  absl::StatusOr<v1::AppendResponse> AppendMinute() {
    seconds_ += 60;
    v1::AppendRequest request;
    request.set_name("m");
    for (int row = 0; row < 100; ++row) {
      request.add_ids(fmt::format("{}-{}", seconds_.load(), row));
      request.add_scores(row);
      request.add_labels(row % 3 == 0);
    }
    Work work;
    RequestStream requests(request);
    return application_->monitors().Append(requests, work);
  }

  int64_t StoredBytes() {
    return std::stoll(application_->backend()
                          .database
                          .ReadColumn("SELECT (SELECT sum(length(bytes)) FROM monitor_pages) + "
                                      "(SELECT count(*) FROM readings)",
                                      {})
                          ->front());
  }

  void ExpectNoGrowthAfter(int minutes) {
    for (int minute = 0; minute < minutes; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    const int64_t memory = application_->backend().memory.used();
    const int64_t disk = StoredBytes();
    for (int minute = 0; minute < 30; ++minute) ASSERT_THAT(AppendMinute(), IsOk());
    EXPECT_GT(memory, 0);
    EXPECT_EQ(application_->backend().memory.used(), memory);
    EXPECT_EQ(StoredBytes(), disk);
  }

  std::atomic<int64_t> seconds_ = 1'700'000'000;
  std::unique_ptr<Application> application_;
};

TEST_F(MonitorRetention, BoundsMemoryAndDiskButNotTheEvidence) {
  Start();
  ExpectNoGrowthAfter(12);
  EXPECT_EQ(AppendMinute()->monitor().overall().positive_count(), 43 * 34);
}

TEST_F(MonitorRetention, ForgetsIdsSoonerWhenThereAreTooMany) {
  Start({.max_remembered_ids = 250});
  ExpectNoGrowthAfter(12);
  EXPECT_LT(StoredBytes(), 250 * 56);
}

TEST_F(MonitorRetention, AFailedWriteLeavesNoTrace) {
  Start();
  ASSERT_THAT(AppendMinute(), IsOk());
  const auto run = [&](const char* sql) {
    return application_->backend().database.Write(
        [&](Connection& connection) { return connection.RunScript(sql); });
  };
  ASSERT_THAT(run("CREATE TRIGGER fault BEFORE INSERT ON readings "
                  "BEGIN SELECT raise(ABORT, 'injected'); END"),
              IsOk());
  EXPECT_THAT(AppendMinute(), FailsWith(absl::StatusCode::kInternal, "injected"));
  ASSERT_THAT(run("DROP TRIGGER fault"), IsOk());
  seconds_ -= 60;
  const auto retried = AppendMinute();
  EXPECT_EQ(retried->accepted_count(), 100);
  EXPECT_EQ(retried->monitor().overall().positive_count(), 2 * 34);
}

}  // namespace
}  // namespace rankbound::server
