// What becomes of messages that the webhook refuses, or whose delivery cannot be noted.

#include <atomic>
#include <chrono>
#include <stop_token>
#include <string>
#include <thread>

#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

using testing::HasSubstr;

class Announcements : public MonitorFixture {
 protected:
  void RaiseAnAlarmIn(const std::string& id) {
    ASSERT_THAT(Create(R"({"floor": 0.8, "window": "3600s"})", id), IsOk());
    v1::AppendRequest rows = RowsOfHoursAgo(1, -1);
    rows.set_name(id);
    ASSERT_THAT(Send(app().monitors(), &Monitors::Append, rows), IsOk());
  }

  std::atomic<int> posts_ = 0;
  std::atomic<bool> refuses_ = true;
};

TEST_F(Announcements, TheReasonOfARefusalIsShownUntilAMessageIsTaken) {
  webhook_ = [this](const std::string& body, const std::stop_token&) {
    EXPECT_THAT(body, testing::Not(HasSubstr("channel_is_archived")));
    return refuses_ ? absl::InvalidArgumentError("channel_is_archived") : absl::OkStatus();
  };
  Restart();
  RaiseAnAlarmIn("m");
  ASSERT_TRUE(Eventually([&] { return !Current().webhook_failure().empty(); }));
  Restart();
  EXPECT_THAT(Current().summary(), HasSubstr("Alerts are not getting out: channel_is_archived."));
  ASSERT_THAT(app().monitors().AcknowledgeAlarm(
                  FromJson<v1::AcknowledgeAlarmRequest>(R"({"name": "m", "restart": true})")),
              IsOk());
  refuses_ = false;
  ASSERT_TRUE(Eventually([&] { return Current().undelivered_count() == 0; }));
  EXPECT_EQ(Current().webhook_failure(), "");
}

TEST_F(Announcements, AMessageIsNotPostedAgainBecauseTheDiskIsFull) {
  webhook_ = [this](const std::string&, const std::stop_token&) {
    if (++posts_ == 1) disk_is_full_ = true;
    return absl::OkStatus();
  };
  Restart();
  RaiseAnAlarmIn("m");
  ASSERT_TRUE(Eventually([&] { return posts_ > 0; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  disk_is_full_ = false;
  ASSERT_TRUE(Eventually([&] { return Current().undelivered_count() == 0; }));
  EXPECT_EQ(posts_, 1);
}

}  // namespace
}  // namespace rankbound::server
