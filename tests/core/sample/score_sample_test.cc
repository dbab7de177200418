#include "core/sample/score_sample.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

using Numbers = std::vector<double>;
using Flags = std::vector<uint8_t>;

std::vector<ScoreGroup> GroupsOf(const Tally& tally) {
  return {tally.groups().begin(), tally.groups().end()};
}

TEST(ScoreSampleTest, GroupsTiesAndMergesRunsOfNegatives) {
  const ScoreSample sample = SampleOf(Numbers{INFINITY, 0.0, 3, 3}, Numbers{2, -0.0, 1, -INFINITY});
  EXPECT_EQ(GroupsOf(sample),
            (std::vector<ScoreGroup>{
                {-INFINITY, 0, 1}, {0, 1, 1}, {1, 0, 2}, {3, 2, 0}, {INFINITY, 1, 0}}));
  EXPECT_EQ(sample.positive_count(), 4);
  EXPECT_EQ(sample.negative_count(), 4);
}

TEST(ScoreSampleTest, IsTheSameByEveryRouteAndThreadCount) {
  Random random(2);
  Numbers scores(300'000);
  Flags labels(scores.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    labels[row] = random.Uniform() < 0.02;
    scores[row] = row % 3 == 0 ? std::round(4 * random.Normal()) : random.Normal();
  }
  Work work;
  const auto counted = ScoreSample::FromCounts(scores, labels, Numbers(scores.size(), 1), work);
  for (const size_t threads : {1, 2, 7}) {
    SetThreadCount(threads);
    EXPECT_TRUE(GroupsOf(*ScoreSample::FromLabels(scores, labels, work)) == GroupsOf(*counted));
  }
  SetThreadCount(0);
}

TEST(ScoreSampleTest, VectorCodeGroupsAsAPlainPassDoes) {
  Random random(5);
  Work work;
  for (int round = 0; round < 3000; ++round) {
    Numbers scores = {-INFINITY, round % 2 == 0 ? INFINITY : 0};
    Flags labels = {round % 3 == 0, round % 3 != 0};
    const double share = random.Uniform();
    const double levels = std::exp(8 * random.Uniform());
    std::set<std::pair<double, uint8_t>> distinct = {{scores[0], labels[0]},
                                                     {scores[1], labels[1]}};
    for (int row = 0; row < round % 200; ++row) {
      scores.push_back(std::round(levels * random.Normal()));
      labels.push_back(random.Uniform() < share);
      distinct.emplace(scores.back(), labels.back());
    }
    const auto sample = ScoreSample::FromLabels(scores, labels, work);
    const auto counted = ScoreSample::FromCounts(scores, labels, Numbers(scores.size(), 1), work);
    ASSERT_EQ(GroupsOf(*sample), GroupsOf(*counted)) << round;
    ASSERT_EQ(sample->repeated_rows(), scores.size() - distinct.size()) << round;
  }
}

TEST(ScoreSampleTest, RefusesWhatHasNoAuc) {
  Work work;
  EXPECT_THAT(ScoreSample::FromLabels(Numbers{1, NAN}, Flags{0, 1}, work), IsRefused("row 2"));
  EXPECT_THAT(ScoreSample::FromLabels(Numbers{1}, Flags{0, 1}, work), IsRefused("1 scores but 2"));
  EXPECT_THAT(ScoreSample::FromLabels(Numbers{1, 2}, Flags{0, 0}, work),
              IsRefused("0 positive and 2 negative"));
  EXPECT_THAT(ScoreSample::FromLabels({}, {}, work), IsRefused("both classes"));
  EXPECT_THAT(ScoreSample::FromCounts(Numbers{1, 2}, Flags{0, 1}, Numbers{1, 0.5}, work),
              IsRefused("whole number"));
  EXPECT_THAT(ScoreSample::FromCounts(Numbers{1, 2}, Flags{0, 1}, Numbers{1, INFINITY}, work),
              IsRefused("the most is"));
  EXPECT_THAT(ScoreSample::FromCounts(Numbers{1, 2}, Flags{0, 1}, Numbers{1, 0}, work),
              IsRefused("both classes"));
  EXPECT_THAT(Tally::FromWeights(Numbers{1, 2}, Flags{0, 1}, Numbers{-1, 1}, work),
              IsRefused("weight of row 1"));
}

TEST(ScoreSampleTest, StaysWithinTheMemoryBudgetAndReturnsIt) {
  MemoryBudget budget(1000);
  Work work([] { return absl::OkStatus(); }, budget);
  EXPECT_THAT(ScoreSample::FromClasses(Numbers(100, 1), Numbers(100, 0), work),
              FailsWith(absl::StatusCode::kResourceExhausted, "sorting"));
  EXPECT_THAT(ScoreSample::FromClasses(Numbers(5, 1), Numbers(5, 0), work), IsOk());
  EXPECT_EQ(budget.used(), 0);
}

}  // namespace
}  // namespace rankbound
