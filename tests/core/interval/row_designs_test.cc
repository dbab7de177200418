#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/interval/bootstrap.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/sample_size.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

using Values = std::vector<double>;
using Classes = std::vector<uint8_t>;

TEST(DeLongTest, AgreesByGroupsAndByRowsAndWithCounts) {
  const Values scores = {1, 2, 2, 3, 4, 4, 5};
  const Classes labels = {0, 0, 1, 0, 1, 0, 1};
  const Values counts = {3, 1, 2, 0, 5, 2, 1};
  Work work;
  const RowDesign plain{.labels = labels};
  EXPECT_NEAR(*StandardErrorOfGaps(PlacementGaps(scores, plain), plain),
              *DeLongStandardError(PairMomentsOf(*ScoreSample::FromLabels(scores, labels, work))),
              1e-14);
  const RowDesign counted{.labels = labels, .counts = counts};
  EXPECT_NEAR(
      *StandardErrorOfGaps(PlacementGaps(scores, counted), counted),
      *DeLongStandardError(PairMomentsOf(*ScoreSample::FromCounts(scores, labels, counts, work))),
      1e-14);
}

TEST(DeLongTest, SaysNothingWhereItIsUndefinedOrHasNoWidth) {
  EXPECT_FALSE(DeLongInterval(SampleOf(Values{2}, Values{1, 3}), FivePercent(), Sides::kBoth));
  EXPECT_FALSE(DeLongInterval(SampleOf(Values{3, 4}, Values{1, 2}), FivePercent(), Sides::kBoth));
  EXPECT_FALSE(DeLongInterval(SampleOf(Values{1, 1}, Values{1, 1}), FivePercent(), Sides::kBoth));
}

TEST(MassTest, AClassThatWeighsNothingIsBlamedOnItsWeights) {
  Work work;
  const Values scores = {1, 2, 3};
  EXPECT_THAT(Tally::FromWeights(scores, Classes{1, 1, 0}, Values{0, 0, 2.5}, work),
              IsRefused("every positive row (2 of the 3 rows) has a weight of 0"));
  EXPECT_THAT(ScoreSample::FromCounts(scores, Classes{1, 1, 0}, Values{4, 1, 0}, work),
              IsRefused("every negative row (1 of the 3 rows) has a count of 0"));
  EXPECT_THAT(Tally::FromWeights(scores, Classes{1, 1, 1}, Values{0.5, 1, 2}, work),
              IsRefused("3 positive and 0 negative rows"));
}

TEST(BinnedIntervalTest, AddsTheTiedShareToTheWidth) {
  Random random(1);
  Values scores[2];
  Values bins[2];
  for (int row = 0; row < 70'000; ++row) {
    scores[row % 2].push_back(random.Normal() + row % 2);
    bins[row % 2].push_back(std::floor(50 * scores[row % 2].back()));
  }
  const ScoreSample binned = SampleOf(bins[1], bins[0]);
  const Interval exact =
      GuaranteedInterval(SampleOf(scores[1], scores[0]), FivePercent(), Sides::kBoth).interval;
  const Interval wide = BinnedInterval(binned, FivePercent(), Sides::kBoth).interval;
  EXPECT_LT(wide.lower, exact.lower);
  EXPECT_GT(wide.upper, exact.upper);
  EXPECT_NEAR(wide.width() - exact.width(), PairMomentsOf(binned).tied_share, 1e-5);
}

TEST(BootstrapTest, IsSeededAndAgreesWithDeLongByRowsAndByGroups) {
  Random random(2);
  Work work;
  for (const ScoreSample& sample :
       {Draw(Binormal(0.8), 500, 1500, random), Draw(HeavyTies(), 20'000, 20'000, random),
        *ScoreSample::FromCounts(Values{0, 0, 1, 1}, Classes{0, 1, 0, 1},
                                 Values{4e12, 1e12, 1e12, 3e12}, work)}) {
    const auto run = [&](uint64_t seed) {
      return *BootstrapInterval(sample, FivePercent(), Sides::kBoth, {.seed = seed}, work);
    };
    const Interval first = run(1);
    const Interval delong = *DeLongInterval(sample, FivePercent(), Sides::kBoth);
    EXPECT_NEAR(first.lower, delong.lower, delong.width() / 15);
    EXPECT_NEAR(first.upper, delong.upper, delong.width() / 15);
    SetThreadCount(1);
    EXPECT_EQ(run(1).lower, first.lower);
    SetThreadCount(0);
    EXPECT_NE(run(2).lower, first.lower);
  }
}

TEST(BootstrapTest, RefusesARunThatWouldNotEndAndStopsWhenCancelled) {
  Random random(3);
  const ScoreSample sample = Draw(Binormal(0.8), 30'000, 30'000, random);
  MemoryBudget budget(1 << 30);
  Work work([] { return absl::CancelledError("gone"); }, budget);
  EXPECT_THAT(BootstrapInterval(sample, FivePercent(), Sides::kBoth, {.rounds = 1'000'000}, work),
              IsRefused("at most"));
  EXPECT_THAT(BootstrapInterval(sample, FivePercent(), Sides::kBoth, {.rounds = 100'000}, work),
              FailsWith(absl::StatusCode::kCancelled, "gone"));
}

TEST(SampleSizeTest, GrowsWithTheSquareOfThePrecisionAndRefusesTheImpossible) {
  const auto positives = [](double at_least) {
    return 1.0 * PlanSampleSize({0.8, at_least, 0.1}, FivePercent())->positives;
  };
  // A little under 100, as the interval gets closer to DeLong's.
  EXPECT_NEAR(positives(0.7999) / positives(0.799), 97.5, 1.5);
  EXPECT_THAT(PlanSampleSize({0.8, 0.8}, FivePercent()), IsRefused("must be the higher"));
  EXPECT_THAT(PlanSampleSize({0.8, 0.7, NAN}, FivePercent()), IsRefused("prevalence"));
  EXPECT_THAT(PlanSampleSize({0.8, 0.7, 1e-300}, FivePercent()), IsRefused("10^14"));
  EXPECT_THAT(PlanSampleSize({0.8 + 1e-12, 0.8}, FivePercent()), IsRefused("10^14"));
}

}  // namespace
}  // namespace rankbound
