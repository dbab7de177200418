#include "core/earlier/block_bet.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/bound/matching.h"
#include "core/interval/guaranteed.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

TEST(CuttingsTest, BlocksAverageToTheAucWhicheverClassIsRarer) {
  Random random(1);
  for (const auto& [n, m] : {std::pair{1000, 1300}, {1300, 1000}, {200, 40'000}, {3000, 200}}) {
    const ScoreSample sample = Draw(HeavyTies(), n, m, random);
    const Cuttings cuttings(sample, 1);
    double sum = 0;
    for (const Cuttings::Lanes& block : cuttings.blocks()) {
      for (const float auc : block) sum += auc;
    }
    EXPECT_NEAR(sum / Cuttings::kCount / cuttings.blocks().size(), Auc(sample), 0.001) << n;
  }
}

TEST(CuttingsTest, UsesEachRowOnceInACutting) {
  std::vector<double> positives(200, 2);
  std::fill_n(positives.begin(), 37, 0);
  const Cuttings cuttings(SampleOf(positives, std::vector<double>(1000, 1)), 1);
  for (int lane = 0; lane < Cuttings::kCount; ++lane) {
    float wins = 0;
    for (const Cuttings::Lanes& block : cuttings.blocks()) wins += block[lane];
    EXPECT_EQ(wins, 163);
  }
}

TEST(AimedWealthTest, AgreesWithTheWrittenRuleInDoublePrecision) {
  Random random(2);
  const Cuttings cuttings(Draw(Binormal(0.75), 200, 1000, random), 1);
  const double theta = 0.71;
  const double start = 0.35 * 0.05;
  const auto count = static_cast<int>(cuttings.blocks().size());
  double mean = 0;
  for (int lane = 0; lane < Cuttings::kCount; ++lane) {
    double share = start;
    double squares = 10 * (theta * (1 - theta) + 4 * GuessedSpread(theta)) / 5;
    for (int block = 0; block < count && share < 1; ++block) {
      const double deviation = std::sqrt(squares / (10 + block) * (count - block));
      const double bet = 1.55 * std::pow(1 - share, 0.875) * std::pow(share, -0.125) / deviation;
      const double gain = cuttings.blocks()[block][lane] - theta;
      share *= 1 + std::min(bet, 0.99 / theta) * gain;
      squares += gain * gain;
    }
    mean += share / start / Cuttings::kCount;
  }
  EXPECT_NEAR(AimedWealth(cuttings, false, theta, FivePercent()) / mean, 1, 1e-3);
}

TEST(BlockBetTest, DoesNotDependOnTheThreadCount) {
  Random random(3);
  const ScoreSample sample = Draw(Binormal(0.8), 1000, 1500, random);
  const Interval first = BlockBetInterval(sample, FivePercent(), Sides::kBoth);
  SetThreadCount(1);
  const Interval second = BlockBetInterval(sample, FivePercent(), Sides::kBoth);
  SetThreadCount(0);
  EXPECT_EQ(first.lower, second.lower);
  EXPECT_EQ(first.upper, second.upper);
}

TEST(BlockBetTest, IsTheMatchingBetAtTheExtremesAndHoldsAConstantScorerAtOneHalf) {
  Random random(4);
  const std::vector<double> low(1000, 0);
  const std::vector<double> high(1000, 1);
  for (const ScoreSample& sample :
       {Draw(Binormal(0.995), 1000, 1000, random), SampleOf(high, low), SampleOf(low, high)}) {
    const Interval blocks = BlockBetInterval(sample, FivePercent(), Sides::kBoth);
    const Interval pairs = MatchingInterval(sample, FivePercent(), Sides::kBoth);
    EXPECT_EQ(blocks.lower, pairs.lower);
    EXPECT_EQ(blocks.upper, pairs.upper);
  }
  const Interval level = BlockBetInterval(SampleOf(low, low), FivePercent(), Sides::kBoth);
  EXPECT_TRUE(level.Contains(0.5));
  EXPECT_LT(level.width(), 0.02);
}

// Stored certificates are recomputed by id. If this fails, give the changed method a new version.
TEST(IntervalByMethodTest, AnIdKeepsItsNumbers) {
  std::vector<double> positives;
  std::vector<double> negatives;
  for (int row = 0; row < 1200; ++row) negatives.push_back(row % 400);
  for (int row = 0; row < 220; ++row) positives.push_back(100 + 2 * row);
  const auto lower_end = [&](std::string_view method) {
    return IntervalByMethod(method, SampleOf(positives, negatives), FivePercent(), Sides::kLower)
        ->interval.lower;
  };
  EXPECT_NEAR(lower_end(kBlockMethod), 0.70204795624468, 1e-10);
  EXPECT_NEAR(lower_end(kMatchingMethod), 0.69778678406420, 1e-10);
}

}  // namespace
}  // namespace rankbound
