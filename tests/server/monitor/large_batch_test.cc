// A large batch has the turn only to join its rows and store them.

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

class LargeBatch : public MonitorFixture {
 protected:
  static constexpr int kHours = 45;
  static constexpr int kRowsAnHour = 80;

  std::unique_ptr<Store> OpenStore() override {
    return std::make_unique<FaultyStore>(ApplicationFixture::OpenStore(), disk_is_full_, [this] {
      ++commits_;
      is_held_.wait(true);
    });
  }

  // So many segments make the figures of all hours cost more than a turn may.
  static v1::AppendRequest History(int first_hour, int last_hour) {
    v1::AppendRequest request;
    request.set_name("m");
    for (int hour = first_hour; hour <= last_hour; ++hour) {
      Random random(hour);
      for (int row = 0; row < kRowsAnHour; ++row) {
        request.add_ids(fmt::format("{}/{}", hour, row));
        request.add_labels(row % 2 == 0);
        request.add_scores(random.Normal() + (row % 2 == 0 && hour > 20 ? 2 : 0));
        request.add_times(static_cast<double>(kStartSeconds - hour * kHour));
        request.add_segments(std::to_string(row / 2));
      }
    }
    return request;
  }

  void CreateWithSegments() {
    ASSERT_THAT(CreateHourly(R"({"floor": 0.8, "max_segments": 40})"), IsOk());
  }

  std::string FinalFigures() {
    EXPECT_TRUE(Eventually([&] { return Current().lagging_window_count() == 0; }));
    std::string figures;
    for (const v1::Reading& reading : Readings()) figures += reading.DebugString();
    return figures;
  }

  std::atomic<bool> is_held_ = false;
  std::atomic<int> commits_ = 0;
};

TEST_F(LargeBatch, LetsAnotherAppendInWhileItsFiguresAreWorkedOut) {
  v1::AppendRequest live = HundredRows("live");
  for (int row = 0; row < 100; ++row) live.add_times(kStartSeconds - 30 * kHour);
  CreateWithSegments();
  for (int hour = 1; hour <= kHours; hour += 9)
    ASSERT_THAT(Append(History(hour, hour + 8)), IsOk());
  ASSERT_THAT(Append(live), IsOk());
  const std::string expected = FinalFigures();
  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());

  CreateWithSegments();
  bool live_is_in = false;
  Work work(
      [&] {
        if (live_is_in || app().monitors().Snapshot("m")->overall().positive_count() == 0)
          return absl::OkStatus();
        live_is_in = true;
        // On this thread, which holds the lock of `work`, it would take locks in another order.
        return std::async(std::launch::async, [&] { return Append(live).status(); }).get();
      },
      app().backend().memory);
  const v1::AppendRequest history = History(1, kHours);
  RequestStream requests(history);
  const v1::Monitor answered = app().monitors().Append(requests, work).value().monitor();
  EXPECT_TRUE(live_is_in);
  EXPECT_TRUE(answered.overall().alarm());
  EXPECT_LE(answered.lagging_window_count(), 1);
  EXPECT_EQ(FinalFigures(), expected);
}

TEST_F(LargeBatch, ThatIsCancelledOnceItIsStoredGetsItsFiguresInTheBackground) {
  CreateWithSegments();
  Work work(
      [&] {
        const bool is_stored = app().monitors().Snapshot("m")->overall().positive_count() > 0;
        return is_stored ? absl::CancelledError("enough") : absl::OkStatus();
      },
      app().backend().memory);
  const v1::AppendRequest history = History(1, kHours);
  RequestStream requests(history);
  EXPECT_EQ(app().monitors().Append(requests, work)->accepted_count(), kHours * kRowsAnHour);
  EXPECT_TRUE(Eventually([&] { return Current().overall().alarm(); }));
}

TEST_F(LargeBatch, SeesWhatWasStoredAfterItLookedItsIdsUp) {
  ASSERT_THAT(Create(), IsOk());
  v1::AppendRequest rows;
  for (int hundred = 0; hundred < 100; ++hundred)
    rows.MergeFrom(HundredRows(std::to_string(hundred)));
  ASSERT_THAT(Append(ScoresAlone(rows)), IsOk());

  is_held_ = true;
  commits_ = 0;
  auto small =
      std::async(std::launch::async, [&] { return Append(LabelsAlone(HundredRows("7"))); });
  EXPECT_TRUE(Eventually([&] { return commits_ > 0; }));
  auto large = std::async(std::launch::async, [&] { return Append(LabelsAlone(rows)); });
  EXPECT_EQ(large.wait_for(std::chrono::milliseconds(300)), std::future_status::timeout);
  is_held_ = false;
  is_held_.notify_all();

  EXPECT_THAT(small.get(), IsOk());
  const v1::AppendResponse answer = large.get().value();
  EXPECT_EQ(answer.duplicate_count(), 100);
  EXPECT_EQ(answer.unmatched_count(), 0);
  EXPECT_EQ(answer.monitor().overall().positive_count(), 100 * 34);
}

}  // namespace
}  // namespace rankbound::server
