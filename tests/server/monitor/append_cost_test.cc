// Appends that share a commit, pages that are merged, and descriptions that lag.

#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "server/app/store_check.h"
#include "tests/server/monitor/monitor_fixture.h"

namespace rankbound::server {
namespace {

class SharedCommits : public MonitorFixture {
 protected:
  using Answer = absl::StatusOr<v1::AppendResponse>;

  std::unique_ptr<Store> OpenStore() override {
    return std::make_unique<FaultyStore>(ApplicationFixture::OpenStore(), disk_is_full_, [this] {
      if (++commits_ > commits_with_room_) disk_is_full_ = true;
      is_held_.wait(true);
    });
  }

  // They queue up in this order behind a commit that is held, and none is answered before its own.
  std::vector<Answer> AppendTogether(const std::vector<std::string>& batches) {
    is_held_ = true;
    commits_ = 0;
    auto first = std::async(std::launch::async, [&] { return Append(HundredRows("held")); });
    EXPECT_TRUE(Eventually([&] { return commits_ > 0; }));
    std::vector<std::future<Answer>> calls;
    for (const std::string& batch : batches) {
      calls.push_back(std::async(std::launch::async, [&] { return Append(batch); }));
      EXPECT_EQ(calls.back().wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
    }
    is_held_ = false;
    is_held_.notify_all();
    EXPECT_THAT(first.get(), IsOk());
    std::vector<Answer> answers;
    for (auto& call : calls) answers.push_back(call.get());
    return answers;
  }

  std::atomic<bool> is_held_ = false;
  std::atomic<int> commits_ = 0;
  std::atomic<int> commits_with_room_ = INT32_MAX;
};

TEST_F(SharedCommits, EachBatchSeesThoseBeforeItAndABadOneFailsAlone) {
  Restart({.max_pending_labels = 100});
  ASSERT_THAT(Create(), IsOk());
  ASSERT_THAT(Append(ScoresAlone(HundredRows("w"))), IsOk());
  const auto answers = AppendTogether({
      R"({"ids": ["one too many"], "scores": [1]})",
      R"({"ids": ["w-1"], "labels": [false]})",
      R"({"ids": ["a"], "scores": [500]})",
      R"({"ids": ["a"], "labels": [false]})",
      R"({"ids": ["a"], "labels": [true]})",
      R"({"scores": [500], "labels": [true], "request_id": "once"})",
      R"({"scores": [500], "labels": [true], "request_id": "once"})",
  });
  EXPECT_LE(commits_, 3);
  EXPECT_THAT(answers[0], FailsWith(absl::StatusCode::kResourceExhausted, "--max-pending-labels"));
  EXPECT_EQ(answers[3]->unmatched_count(), 0);
  EXPECT_EQ(answers[4]->corrected_count(), 1);
  EXPECT_EQ(answers[6]->duplicate_count(), 1);

  Restart();
  EXPECT_TRUE(CheckStore(app().backend().store)->is_sound());
  const v1::AppendResponse rest = Append(LabelsAlone(HundredRows("w"))).value();
  EXPECT_EQ(rest.accepted_count(), 99);
  EXPECT_EQ(rest.monitor().overall().positive_count(), 2 * 34 + 2);
  EXPECT_EQ(Readings().at(0).window_auc(), 1);
  EXPECT_EQ(Append(R"({"ids": ["one too many"], "scores": [1]})")->accepted_count(), 1);
}

TEST_F(SharedCommits, NoBatchIsAcknowledgedIfTheCommitFails) {
  ASSERT_THAT(Create(), IsOk());
  commits_with_room_ = 1;
  const std::string row = R"({"ids": ["a"], "scores": [1]})";
  for (const Answer& answer : AppendTogether({row, row})) {
    EXPECT_THAT(answer, FailsWith(absl::StatusCode::kResourceExhausted, "injected"));
  }
  EXPECT_EQ(Current().pending_count(), 0);
}

using SingleRows = MonitorFixture;

TEST_F(SingleRows, ShareFewPagesAndGiveTheFiguresOfOneBatch) {
  ASSERT_THAT(Create(R"({"window": "3600s"})"), IsOk());
  constexpr int kRows = 300;
  v1::AppendRequest all;
  Random random(1);
  for (int row = 0; row < kRows; ++row) {
    all.add_ids(std::to_string(row));
    all.add_labels(row % 3 == 0);
    all.add_scores(random.Normal() + (row % 3 == 0 ? 1 : 0));
    const auto send = [&](const std::string& field) {
      ASSERT_THAT(Append(fmt::format(R"({{"ids": ["{}"], {}}})", row, field)), IsOk());
    };
    send(fmt::format(R"("scores": [{}])", all.scores(row)));
    send(fmt::format(R"("labels": [{}])", all.labels(row)));
    // Pages are merged as far as the figures have come.
    if (row % 64 != 60) continue;
    ASSERT_TRUE(Eventually([&] { return Current().lagging_window_count() == 0; }));
  }
  int pages = 0;
  const auto count = [&](std::string_view) { return ++pages, absl::OkStatus(); };
  Store& store = app().backend().store;
  ASSERT_THAT(store.monitors().VisitPages("monitors/m", seconds() / kHour, INT64_MAX, count),
              IsOk());
  EXPECT_LT(pages, 130);
  EXPECT_TRUE(CheckStore(store)->is_sound());
  ASSERT_TRUE(Eventually([&] { return Current().lagging_window_count() == 0; }));
  const double auc = Readings().at(0).window_auc();

  ASSERT_THAT(app().monitors().Delete(Named<v1::DeleteMonitorRequest>("m")), IsOk());
  ASSERT_THAT(Create(R"({"window": "3600s"})"), IsOk());
  ASSERT_THAT(Append(all), IsOk());
  EXPECT_EQ(Readings().at(0).window_auc(), auc);
}

// Has 300 windows and 30 segments, which is too much to describe at each append.
class LargeMonitor : public MonitorFixture {
 protected:
  void SetUp() override {
    webhook_ = [this](const std::string& body, const std::stop_token&) {
      alarms_ += FromJson<v1::MonitorAnnouncement>(body).state() == v1::MONITOR_STATE_ALARM ? 1 : 0;
      return absl::OkStatus();
    };
    MonitorFixture::SetUp();
    ASSERT_THAT(Create(R"({"window": "3600s", "floor": 0.8, "max_segments": 30, "wait": "86400s",
                           "retention": "259200s"})"),
                IsOk());
    v1::AppendRequest history;
    for (int row = 0; row < 300; ++row) {
      history.add_scores(row);
      history.add_labels(false);
      history.add_times(static_cast<double>(kStartSeconds - (row + 10) * kHour));
      history.add_segments(fmt::format("s{}", row % 30));
    }
    ASSERT_THAT(Append(history), IsOk());
    After(0);
  }

  std::atomic<int> alarms_ = 0;
};

TEST_F(LargeMonitor, AnswersWithItsCountsUpToDateAndSaysThatTheRestLags) {
  v1::AppendRequest rows = ScoresAlone(RowsOfHoursAgo(1));
  for (int row = 0; row < 100; ++row) rows.add_segments(row < 50 ? "s0" : "s1");
  EXPECT_EQ(Append(rows)->monitor().pending_count(), 100);
  const v1::Monitor lagging =
      Append(R"({"ids": ["h1-0", "h1-1", "stray"], "labels": [true, false, true]})")->monitor();
  EXPECT_EQ(lagging.lagging_window_count(), 1);
  EXPECT_THAT(lagging.summary(), testing::HasSubstr("newest rows"));

  const v1::Monitor fresh = Current();
  EXPECT_EQ(fresh.lagging_window_count(), 0);
  const auto counts = [](const v1::Monitor& monitor) {
    std::vector<int64_t> all = {monitor.pending_count(), monitor.unmatched_count(),
                                monitor.last_label_time().seconds()};
    for (const v1::Reading& each : {monitor.overall(), monitor.segments(0), monitor.segments(1)}) {
      all.insert(all.end(),
                 {each.positive_count(), each.negative_count(), each.unlabelled_count()});
    }
    return all;
  };
  EXPECT_EQ(counts(lagging), counts(fresh));
  EXPECT_EQ(fresh.pending_count(), 98);
}

TEST_F(LargeMonitor, AnnouncesAnAlarmOnceWithNoFurtherCall) {
  ASSERT_FALSE(Append(RowsOfHoursAgo(1, -1))->monitor().overall().alarm());
  ASSERT_TRUE(Eventually([&] { return alarms_ > 0; }));
  ASSERT_THAT(Append(HundredRows("more")), IsOk());
  ASSERT_TRUE(Eventually([&] { return After(0).undelivered_count() == 0; }));
  EXPECT_EQ(alarms_, 1);
}

TEST_F(LargeMonitor, AnnouncesAfterARestartAnAlarmThatItHadNotYetSeen) {
  ASSERT_THAT(Append(RowsOfHoursAgo(1, -1)), IsOk());
  Restart();
  EXPECT_TRUE(Eventually([&] { return alarms_ > 0; }));
}

TEST_F(LargeMonitor, AnnouncesAnAlarmWhileAppendsNeverPause) {
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        EXPECT_THAT(Append(R"({"scores": [1], "labels": [false]})"), IsOk());
      }
    });
  }
  ASSERT_THAT(Append(RowsOfHoursAgo(1, -1)), IsOk());
  EXPECT_TRUE(Eventually([&] { return alarms_ > 0; }));
}

TEST_F(LargeMonitor, FollowsTheClockWithNoCall) {
  ASSERT_THAT(Append(ScoresAlone(RowsOfHoursAgo(1))), IsOk());
  MoveClock(kOneDay);
  EXPECT_TRUE(Eventually([&] { return app().monitors().Snapshot("m")->pending_count() == 0; }));
  MoveClock(5 * kOneDay);
  EXPECT_TRUE(Eventually([&] { return Readings().empty(); }));
  EXPECT_EQ(Current().overall().negative_count(), 300);
}

using ManyWindows = MonitorFixture;

TEST_F(ManyWindows, StayInOrderWithTheirCountsHoweverTheyCome) {
  ASSERT_THAT(Create(R"({"window": "3600s"})"), IsOk());
  Random random(1);
  std::map<int64_t, int64_t> expected;
  for (int batch = 0; batch < 20; ++batch) {
    v1::AppendRequest rows;
    for (int row = 0; row < 40; ++row) {
      const int64_t start =
          (kStartSeconds / kHour - static_cast<int64_t>(random.Below(500))) * kHour;
      rows.add_scores(random.Normal());
      rows.add_labels(false);
      rows.add_times(static_cast<double>(start));
      ++expected[start];
    }
    ASSERT_EQ(Append(rows)->monitor().overall().negative_count(), 40 * (batch + 1));
  }
  std::vector<std::pair<const int64_t, int64_t>> found;
  for (const v1::Reading& reading : Readings()) {
    found.emplace_back(reading.window_start().seconds(), reading.window_negative_count());
  }
  EXPECT_THAT(found, testing::ElementsAreArray(expected));
}

}  // namespace
}  // namespace rankbound::server
