#include "core/interval/two_stage.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/base/distributions.h"
#include "core/bound/matching.h"
#include "core/bound/two_stage_bound.h"
#include "core/interval/guaranteed.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

std::vector<double> WholeNumbers(int first, int last) {
  std::vector<double> numbers(last - first + 1);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

ScoreSample ThreeGrades(double scale = 1) {
  Work work;
  return *ScoreSample::FromCounts(
      std::vector<double>{0, 1, 2, 0, 1, 2}, std::vector<uint8_t>{1, 1, 1, 0, 0, 0},
      std::vector{5 * scale, 15 * scale, 30 * scale, 300 * scale, 150 * scale, 50 * scale}, work);
}

Interval ByTwoStages(const ScoreSample& sample, double delta) {
  const TableMoments table = TableMomentsOf(sample, Auc(sample));
  const NormalStaircase staircase(table.positives.count, table.negatives.count,
                                  *Delta::FromValue(delta / 2));
  return {TwoStageLowerEnd(table, staircase), 1 - TwoStageLowerEnd(table.Mirrored(), staircase)};
}

Interval ByJointBound(const ScoreSample& sample) {
  const TableMoments table = TableMomentsOf(sample, Auc(sample));
  const Delta each = FivePercent().Split(2);
  return {JointLowerEnd(table, each), 1 - JointLowerEnd(table.Mirrored(), each)};
}

// The expected values come from a program that takes every logarithm. Four moments give them
// exactly where a class has three scores, and otherwise a slightly wider interval.
TEST(TwoStageBoundTest, AgreesWithValuesWorkedOutRowByRow) {
  const Interval grades = ByTwoStages(ThreeGrades(), 0.05);
  EXPECT_NEAR(grades.lower, 0.7227966685, 1e-7);
  EXPECT_NEAR(grades.upper, 0.8941155284, 1e-7);

  const Interval shifted = ByTwoStages(SampleOf(WholeNumbers(31, 130), WholeNumbers(1, 100)), 0.05);
  EXPECT_NEAR(shifted.lower, 0.6578950936 - 5e-5, 5e-5);
  EXPECT_NEAR(shifted.upper, 0.8402979798 + 5e-5, 5e-5);

  const Interval tiny =
      ByTwoStages(SampleOf(std::vector<double>{3, 5, 6, 7, 8, 9, 10, 11}, WholeNumbers(0, 5)), 0.2);
  EXPECT_NEAR(tiny.lower, 0.3309973545, 1e-7);
  EXPECT_EQ(tiny.upper, 1);
}

TEST(JointBoundTest, AgreesWithValuesWorkedOutRowByRow) {
  const Interval shifted = ByJointBound(SampleOf(WholeNumbers(31, 130), WholeNumbers(1, 100)));
  EXPECT_NEAR(shifted.lower, 0.5696861329, 1e-9);
  EXPECT_NEAR(shifted.upper, 0.9264224456, 1e-9);
  EXPECT_NEAR(ByJointBound(ThreeGrades()).lower, 0.6105744036, 1e-9);
}

TEST(NormalStaircaseTest, HoldsTwoNormalsWithTheChanceAskedForAndLittleMore) {
  for (const double delta : {0.7, 0.025, 1e-9, 1e-200}) {
    for (const double negatives : {1.0, 100.0, 1e14}) {
      double miss = 0;
      double tail = 1;
      const NormalStaircase staircase(100, negatives, *Delta::FromValue(delta));
      for (const auto& [a, b] : staircase.corners()) {
        miss += (tail - NormalCdf(-b)) * NormalCdf(-a);
        tail = NormalCdf(-b);
      }
      EXPECT_NEAR((miss + tail) / delta, 0.75, 0.25) << delta << ", " << negatives;
    }
  }
}

TEST(TwoStageIntervalTest, TakesEachEndFromTheBoundOfItsZone) {
  const auto spliced = [](const ScoreSample& sample) {
    return TwoStageInterval(sample, PairMomentsOf(sample), FivePercent(), Sides::kBoth);
  };
  EXPECT_NEAR(spliced(ThreeGrades(10)).lower, ByTwoStages(ThreeGrades(10), 0.05).lower, 1e-12);
  EXPECT_EQ(spliced(ThreeGrades(1e5)).upper, ByJointBound(ThreeGrades(1e5)).upper);
  const std::vector<double> low(1000, 0);
  const std::vector<double> high(1000, 1);
  for (const ScoreSample& extreme : {SampleOf(high, low), SampleOf(low, high)}) {
    const Interval by_pairs = MatchingInterval(extreme, FivePercent(), Sides::kBoth);
    EXPECT_EQ(spliced(extreme).lower, by_pairs.lower);
    EXPECT_EQ(spliced(extreme).upper, by_pairs.upper);
  }
  EXPECT_TRUE(spliced(SampleOf(low, low)).Contains(0.5));
  EXPECT_LT(spliced(SampleOf(low, low)).width(), 0.02);
}

TEST(GuaranteedIntervalTest, HoldsTheSamplesAucAtAnySizeAndConfidence) {
  for (const double scale : {1.0, 1e3, 1e6, 1e12}) {
    for (const double delta : {0.5, 0.05, 1e-15}) {
      const ScoreSample sample = ThreeGrades(scale);
      const Interval interval =
          GuaranteedInterval(sample, *Delta::FromValue(delta), Sides::kBoth).interval;
      EXPECT_TRUE(interval.Contains(Auc(sample))) << scale << ", " << delta;
      EXPECT_LT(interval.width(), 0.9 / std::sqrt(scale)) << scale << ", " << delta;
    }
  }
}

TEST(GuaranteedIntervalTest, NamesItsAssumptionsByIdAndDrawsNothing) {
  const Guarantee guarantee =
      GuaranteedInterval(ThreeGrades(10), FivePercent(), Sides::kBoth).guarantee;
  EXPECT_EQ(guarantee.method, "two-stage/1");
  EXPECT_THAT(guarantee.assumption_ids, testing::ElementsAre("independent-rows", "scorer-fixed"));
  EXPECT_THAT(guarantee.assumptions,
              testing::ElementsAre(kIndependentRows, kScorerFixedBeforehand));
}

}  // namespace
}  // namespace rankbound
