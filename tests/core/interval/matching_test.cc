#include "core/bound/matching.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/bound/matching_product.h"
#include "core/interval/guaranteed.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

double ProductOverEveryMatching(const std::vector<double>& positives,
                                const std::vector<double>& negatives, bool mirrored, double a) {
  const bool swap = positives.size() > negatives.size();
  std::vector<size_t> partners(std::max(positives.size(), negatives.size()));
  std::iota(partners.begin(), partners.end(), 0);
  double sum = 0;
  double count = 0;
  do {
    double product = 1;
    for (size_t row = 0; row < std::min(positives.size(), negatives.size()); ++row) {
      const double x = positives[swap ? partners[row] : row];
      const double y = negatives[swap ? row : partners[row]];
      const double outcome = x > y ? 1 : x == y ? 0.5 : 0;
      product *= 1 + a * (mirrored ? 1 - outcome : outcome);
    }
    sum += product;
    ++count;
  } while (std::next_permutation(partners.begin(), partners.end()));
  return sum / count;
}

TEST(MatchingProductTest, EqualsTheMeanOverEveryMatchingAndBoundsItByTwoMoments) {
  Random random(3);
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<double> positives(1 + random.Below(6));
    std::vector<double> negatives(1 + random.Below(6));
    const uint64_t grades = 1 + random.Below(12);
    for (double& score : positives) score = random.Below(grades + 1);
    for (double& score : negatives) score = random.Below(grades);
    const ScoreSample sample = SampleOf(positives, negatives);
    const bool mirrored = trial % 2;
    const double a = std::exp(2 * random.Normal());
    const double truth = std::log(ProductOverEveryMatching(positives, negatives, mirrored, a));
    EXPECT_NEAR(ExactProduct(sample, mirrored, /*near=*/0.7).Log(a), truth, 1e-11);
    const TwoMomentProduct rough(PairMomentsOf(sample), mirrored);
    EXPECT_LE(rough.Log(a), truth + 1e-11);
    // The two agree to second order in a.
    EXPECT_NEAR(rough.Log(1e-3),
                std::log(ProductOverEveryMatching(positives, negatives, mirrored, 1e-3)), 1e-9);
  }
}

TEST(MatchingProductTest, KeepsItsAccuracyOnThousandsOfRows) {
  const std::vector<double> level(9000, 1.0);
  EXPECT_NEAR(ExactProduct(SampleOf(level, level), false, 0.1).Log(0.11), 9000 * std::log(1.055),
              1e-8);
  Random random(4);
  for (const Population& population : HardPopulations()) {
    const ScoreSample sample = Draw(population, 5000, 7000, random);
    const double gap = ExactProduct(sample, false, 0.05).Log(0.05) -
                       TwoMomentProduct(PairMomentsOf(sample), false).Log(0.05);
    EXPECT_GE(gap, -1e-8) << population.name;
    EXPECT_LE(gap, 0.01) << population.name;
  }
}

// The wealth has mean 1 exactly, which no simulation of coverage could show so sharply.
TEST(MatchingProductTest, HasTheMeanThatTheProofNeedsOverAllSamplesOfAPopulation) {
  constexpr double kPositive[] = {0.1, 0.3, 0.6};
  constexpr double kNegative[] = {0.5, 0.3, 0.2};
  constexpr double kAuc = 0.1 * 0.25 + 0.3 * 0.65 + 0.6 * 0.9;
  double mean = 0;
  for (int code = 0; code < 2187; ++code) {
    std::vector<double> scores[2];
    double chance = 1;
    for (int row = 0, left = code; row < 7; ++row, left /= 3) {
      scores[row < 3].push_back(left % 3);
      chance *= (row < 3 ? kPositive : kNegative)[left % 3];
    }
    mean += chance * std::exp(ExactProduct(SampleOf(scores[1], scores[0]), false, 1).Log(2.5));
  }
  EXPECT_NEAR(mean, std::pow(1 + 2.5 * kAuc, 3), 1e-10);
}

TEST(MatchingIntervalTest, IsNearlyTheBestPossibleUnderPerfectSeparation) {
  for (const int k : {10, 100, 5000, 20'000}) {
    const ScoreSample sample = SampleOf(std::vector<double>(k, 1), std::vector<double>(k, 0));
    const Interval interval = MatchingInterval(sample, FivePercent(), Sides::kBoth);
    const double best = std::pow(0.025, 1.0 / k);
    EXPECT_EQ(interval.upper, 1);
    EXPECT_LE(interval.lower, best);
    EXPECT_LE(1 - interval.lower, 1.04 * (1 - best)) << k;
  }
}

TEST(MatchingIntervalTest, MirrorsWhenTheClassesSwap) {
  const std::vector<double> few = {3, 5, 5, 8, 9, 12, 13, 13, 20, 21, 22};
  const std::vector<double> many = {0, 1, 1, 2, 3, 4, 5, 5, 6, 7, 8, 10, 13, 14, 2, 2, 0};
  const Interval one = MatchingInterval(SampleOf(few, many), FivePercent(), Sides::kBoth);
  const Interval other = MatchingInterval(SampleOf(many, few), FivePercent(), Sides::kBoth);
  EXPECT_NEAR(one.lower, 1 - other.upper, 1e-10);
  EXPECT_NEAR(one.upper, 1 - other.lower, 1e-10);
}

TEST(MatchingIntervalTest, NarrowsSteadilyWithDeltaAndSurvivesItsExtremes) {
  Random random(5);
  for (const Population& population : HardPopulations()) {
    const ScoreSample sample = Draw(population, 400, 900, random);
    Interval wider;
    for (const double delta : {1e-16, 1e-6, 0.05, 0.5, 0.999}) {
      const Interval interval = MatchingInterval(sample, *Delta::FromValue(delta), Sides::kBoth);
      EXPECT_GT(interval.lower, wider.lower) << population.name << delta;
      EXPECT_LT(interval.upper, wider.upper) << population.name << delta;
      EXPECT_TRUE(interval.Contains(Auc(sample)));
      wider = interval;
    }
  }
}

TEST(GuaranteedIntervalTest, ChoosesByClassCountsAndCanBeRecomputedByItsId) {
  Random random(6);
  for (const auto& [k, method] : {std::pair{9, kDominanceMethod}, {10, kMatchingMethod}}) {
    const ScoreSample sample = Draw(Binormal(0.9), k, 50, random);
    const Bound bound = GuaranteedInterval(sample, FivePercent(), Sides::kLower);
    EXPECT_EQ(bound.guarantee.method, method);
    EXPECT_EQ(IntervalByMethod(method, sample, FivePercent(), Sides::kLower)->interval.lower,
              bound.interval.lower);
    EXPECT_THAT(IntervalByMethod("dominance/2", sample, FivePercent(), Sides::kLower),
                IsRefused("unknown"));
  }
}

}  // namespace
}  // namespace rankbound
