#include <algorithm>

#include "core/sequential/confidence_sequence.h"
#include "tests/support/helpers.h"
#include "tests/support/streams.h"

namespace rankbound {
namespace {

// What all looks at one stream agree on. If any look misses the truth, so does this.
Interval CommonToAllLooks(const Population& population, double prevalence, double narrowing,
                          Random& random) {
  BlockBuilder builder;
  ConfidenceSequence sequence;
  Interval common;
  for (int blocks = 1, next_look = 1; blocks <= 300; ++blocks) {
    sequence.Add(NextBlock(population, prevalence, builder, random).auc);
    if (blocks < next_look) continue;
    next_look += 1 + blocks / 3;
    const Interval look = Narrowed(sequence.IntervalAt(FivePercent()), *sequence.Mean(), narrowing);
    common = {std::max(common.lower, look.lower), std::min(common.upper, look.upper)};
  }
  return common;
}

Coverage CoverageOfAllLooks(const Population& population, double prevalence, double narrowing) {
  return MeasureCoverage(population.auc, 200, [&](Random& random) {
    return CommonToAllLooks(population, prevalence, narrowing, random);
  });
}

TEST(ConfidenceSequence, CoversAtEveryLookOnHardPopulations) {
  for (const Population& population : HardPopulations()) {
    EXPECT_TRUE(CoverageOfAllLooks(population, 0.1, 1).IsWithin(0.025)) << population.name;
  }
  EXPECT_TRUE(CoverageOfAllLooks(AllOrNothing(0.9), 0.5, 1).IsWithin(0.025));
  EXPECT_TRUE(CoverageOfAllLooks(Binormal(0.85), 0.95, 1).IsWithin(0.025));
}

TEST(ConfidenceSequence, CoverageTestRejectsANarrowedCopy) {
  EXPECT_FALSE(CoverageOfAllLooks(Binormal(0.75), 0.1, 0.6).IsWithin(0.025));
}

TEST(ConfidenceSequence, IsAtMostTwiceAsWideAsOneLookAtDeLong) {
  Random random(1);
  for (const int64_t positives : {500, 2000, 10'000}) {
    double sum = 0;
    for (int trial = 0; trial < 10; ++trial) sum += SequenceWidthOverDeLong(positives, random);
    EXPECT_LE(sum / 10, 2.0) << positives;
  }
}

TEST(ChangeDetector, FiresSoonAfterAFall) {
  Random random(2);
  std::vector<int64_t> delays(401);
  for (int64_t& delay : delays) delay = PositivesToAlarmAfterFall(random);
  std::sort(delays.begin(), delays.end());
  EXPECT_LE(delays[200], 140);
}

constexpr double kSmallBudget = 500;
constexpr int64_t kAlarmsAllowed = 200;

int64_t AlarmsWithThreshold(const Population& population, double threshold) {
  Random random(3);
  return FalseAlarmsAtTheFloor(population, threshold, kAlarmsAllowed * kSmallBudget, random);
}

TEST(ChangeDetector, KeepsItsBudgetAtTheFloorItself) {
  for (const Population& population : HardPopulations()) {
    EXPECT_LE(AlarmsWithThreshold(population, kSmallBudget), kAlarmsAllowed) << population.name;
  }
}

TEST(ChangeDetector, BudgetTestRejectsAHalvedThreshold) {
  EXPECT_GT(AlarmsWithThreshold(Binormal(0.8), kSmallBudget / 2), kAlarmsAllowed);
}

}  // namespace
}  // namespace rankbound
