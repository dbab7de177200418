#include "server/jobs/job_runner.h"

#include <array>
#include <future>
#include <latch>

#include "tests/server/application_fixture.h"

namespace rankbound::server {
namespace {

class JobQueue : public testing::Test {
 protected:
  using Code = absl::StatusCode;

  // Submits a job that runs until it is stopped, and gives the reason.
  std::future<Code> SubmitEndless(const std::string& name) {
    const auto reason = std::make_shared<std::promise<Code>>();
    const auto job = [this, reason](Work& work) {
      ++started_;
      Eventually([&] { return !work.Check().ok(); });
      reason->set_value(work.Check().code());
    };
    EXPECT_THAT(runner_.Submit(name, job), IsOk());
    return reason->get_future();
  }

  bool HaveStarted(int count) {
    return Eventually([&] { return started_ == count; });
  }

  MemoryBudget memory_{1000};
  std::atomic<int> started_ = 0;
  JobRunner runner_{/*max_running=*/2, /*max_queued=*/2, memory_};
};

TEST_F(JobQueue, RunsAFewAtOnceAndTheRestInOrder) {
  auto a = SubmitEndless("a");
  auto b = SubmitEndless("b");
  ASSERT_TRUE(HaveStarted(2));
  std::vector<int> order;
  std::latch both_ran(2);
  for (const int number : {1, 2}) {
    const auto job = [&, number](Work&) {
      order.push_back(number);
      both_ran.count_down();
    };
    ASSERT_THAT(runner_.Submit("short", job), IsOk());
  }
  EXPECT_TRUE(absl::IsResourceExhausted(runner_.Submit("one too many", [](Work&) {})));
  runner_.Cancel("a");
  both_ran.wait();
  EXPECT_EQ(a.get(), Code::kCancelled);
  EXPECT_THAT(order, testing::ElementsAre(1, 2));
  runner_.Stop();
  EXPECT_EQ(b.get(), Code::kAborted);
}

TEST_F(JobQueue, AWaitingJobLearnsOfItsCancellationOrOfAStop) {
  SubmitEndless("a");
  SubmitEndless("b");
  ASSERT_TRUE(HaveStarted(2));
  auto cancelled = SubmitEndless("c");
  auto stopped = SubmitEndless("d");
  runner_.Cancel("unknown");
  runner_.Cancel("c");
  EXPECT_EQ(started_, 3);
  EXPECT_EQ(cancelled.get(), Code::kCancelled);
  runner_.Stop();
  EXPECT_EQ(stopped.get(), Code::kAborted);
  EXPECT_TRUE(absl::IsUnavailable(runner_.Submit("late", [](Work&) {})));
}

TEST_F(JobQueue, EveryAcceptedJobIsCalledOnceAmidCancellations) {
  std::array<std::atomic<int>, 600> calls_owed = {};
  std::vector<std::jthread> callers;
  for (size_t first = 0; first < 3; ++first) {
    callers.emplace_back([&, first] {
      for (size_t number = first; number < calls_owed.size(); number += 3) {
        const auto job = [&, number](Work& work) {
          EXPECT_THAT(work.Reserve(10, "a test"), IsOk());
          work.Check().IgnoreError();
          --calls_owed[number];
          ++started_;
        };
        calls_owed[number] += runner_.Submit(std::to_string(number), job).ok();
        if (number % 4 != 0) runner_.Cancel(std::to_string(number));
      }
    });
  }
  callers.clear();
  runner_.Stop();
  EXPECT_GE(started_, 4);
  for (const std::atomic<int>& owed : calls_owed) EXPECT_EQ(owed, 0);
  EXPECT_EQ(memory_.used(), 0);
}

}  // namespace
}  // namespace rankbound::server
