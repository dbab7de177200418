#include <gtest/gtest.h>

#include <cmath>

#include "core/interval/bootstrap.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/sample_size.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

Coverage CoverageOf(std::string_view method, const Population& population, int positives,
                    int negatives, double narrowing = 1, int trials = 600) {
  return MeasureCoverage(population.auc, trials, [&](Random& random) {
    const ScoreSample sample = Draw(population, positives, negatives, random);
    return Narrowed(IntervalByMethod(method, sample, FivePercent(), Sides::kBoth)->interval,
                    Auc(sample), narrowing);
  });
}

TEST(AucCoverageTest, HoldsOnHardPopulationsAtEverySize) {
  for (const std::string_view method : {kMatchingMethod, kDominanceMethod}) {
    for (const Population& population : HardPopulations()) {
      for (const auto& [n, m] : {std::pair{1, 50}, {2, 2}, {5, 100}, {30, 300}, {150, 60}}) {
        EXPECT_TRUE(CoverageOf(method, population, n, m).IsWithin(0.025))
            << method << ", " << population.name << ", " << n << ", " << m;
      }
    }
  }
}

TEST(AucCoverageTest, RejectsACopyNarrowedByAThird) {
  EXPECT_FALSE(
      CoverageOf(kMatchingMethod, Binormal(0.75), 100, 100, 2.0 / 3, 5000).IsWithin(0.025));
  EXPECT_FALSE(
      CoverageOf(kDominanceMethod, AllOrNothing(0.5), 60, 60, 2.0 / 3, 2000).IsWithin(0.025));
}

TEST(AucCoverageTest, HoldsBeyondTheExactProduct) {
  const Population population = RareMisses(0.001);
  const auto coverage = [&](double narrowing) {
    return MeasureCoverage(population.auc, 150, [&](Random& random) {
      const ScoreSample sample = Draw(population, 10'001, 10'001, random);
      return Narrowed(
          IntervalByMethod(kMatchingMethod, sample, FivePercent(), Sides::kBoth)->interval,
          Auc(sample), narrowing);
    });
  };
  EXPECT_TRUE(coverage(1).IsWithin(0.025));
  EXPECT_FALSE(coverage(0.3).IsWithin(0.025));
}

TEST(AucCoverageTest, DeLongFailsWhereMissesAreRare) {
  const Population population = RareMisses(0.06);
  const Coverage coverage = MeasureCoverage(population.auc, 600, [&](Random& random) {
    const ScoreSample sample = Draw(population, 30, 300, random);
    return DeLongInterval(sample, FivePercent(), Sides::kBoth).value_or(Interval{1, 1});
  });
  EXPECT_GT(coverage.miss_rate(), 0.15);
}

TEST(AucCoverageTest, TheDefaultHoldsOnHardPopulationsAndRejectsACopyNarrowedByAThird) {
  const auto coverage = [](const Population& population, int n, int m, int trials,
                           double narrowing) {
    return MeasureCoverage(population.auc, trials, [&](Random& random) {
      const ScoreSample sample = Draw(population, n, m, random);
      return Narrowed(GuaranteedInterval(sample, FivePercent(), Sides::kBoth).interval, Auc(sample),
                      narrowing);
    });
  };
  for (const Population& population : HardPopulations()) {
    EXPECT_TRUE(coverage(population, 200, 1000, 1000, 1).IsWithin(0.025)) << population.name;
  }
  EXPECT_TRUE(coverage(HeavyTies(), 1100, 1000, 2000, 1).IsWithin(0.025));
  EXPECT_FALSE(coverage(HeavyTies(), 1100, 1000, 2000, 2.0 / 3).IsWithin(0.025));
  EXPECT_FALSE(coverage(Binormal(0.75), 200, 1000, 2000, 2.0 / 3).IsWithin(0.025));
}

double WidthOverDeLongs(double auc, int n, int m) {
  Random random(1);
  double guaranteed = 0;
  double delong = 0;
  for (int trial = 0; trial < 1 + 20'000 / n; ++trial) {
    const ScoreSample sample = Draw(Binormal(auc), n, m, random);
    guaranteed += GuaranteedInterval(sample, FivePercent(), Sides::kBoth).interval.width();
    delong += DeLongInterval(sample, FivePercent(), Sides::kBoth)->width();
  }
  return guaranteed / delong;
}

TEST(AucWidthTest, StaysCloseToDeLongsOnNormalScores) {
  struct Ceilings {
    int n;
    int m;
    double at_three_quarters;
    double at_nine_tenths;
  };
  for (const auto& [n, m, middling, high] : {Ceilings{100, 100, 1.38, 1.41},
                                             {200, 2000, 1.22, 1.36},
                                             {200, 20'000, 1.17, 1.30},
                                             {1000, 1000, 1.19, 1.26},
                                             {10'000, 10'000, 1.12, 1.15},
                                             {1'000'000, 1'000'000, 1.04, 1.04}}) {
    // Much less would mean a wrong constant.
    EXPECT_NEAR(WidthOverDeLongs(0.75, n, m), middling - 0.02, 0.02) << n << ", " << m;
    EXPECT_NEAR(WidthOverDeLongs(0.9, n, m), high - 0.02, 0.02) << n << ", " << m;
  }
}

TEST(AucWidthTest, IsNoWiderThanTheMatchingBetAtAVeryHighAuc) {
  for (const auto& [n, m] : {std::pair{100, 100},
                             {1000, 1000},
                             {2000, 2000},
                             {3000, 3000},
                             {4500, 4500},
                             {7000, 7000},
                             {200, 20'000},
                             {1500, 15'000},
                             {3000, 30'000},
                             {100'000, 100'000}}) {
    Random random(1);
    double gain = 0;
    for (int trial = 0; trial < 1 + 20'000 / n; ++trial) {
      const ScoreSample sample = Draw(Binormal(0.99), n, m, random);
      gain +=
          IntervalByMethod(kMatchingMethod, sample, FivePercent(), Sides::kBoth)->interval.width() -
          GuaranteedInterval(sample, FivePercent(), Sides::kBoth).interval.width();
    }
    EXPECT_GE(gain, 0) << n << ", " << m;
  }
}

TEST(BootstrapCoverageTest, IsAboutNominalOnEasyData) {
  const Coverage coverage = MeasureCoverage(0.75, 300, [](Random& random) {
    Work work;
    return *BootstrapInterval(Draw(Binormal(0.75), 100, 100, random), FivePercent(), Sides::kBoth,
                              {.rounds = 400, .seed = random.Next()}, work);
  });
  EXPECT_NEAR(coverage.miss_rate(), 0.055, 0.035);
}

TEST(BinnedCoverageTest, CoversTheUnbinnedAucWhereThePlainIntervalDoesNot) {
  const Population population = Binormal(0.8);
  Population binned = population;
  binned.positive = [&](Random& random) { return std::floor(population.positive(random) / 2); };
  binned.negative = [&](Random& random) { return std::floor(population.negative(random) / 2); };
  const auto coverage = [&](Bound (*method)(const ScoreSample&, Delta, Sides)) {
    return MeasureCoverage(0.8, 200, [&](Random& random) {
      return method(Draw(binned, 400, 400, random), FivePercent(), Sides::kBoth).interval;
    });
  };
  EXPECT_TRUE(coverage(BinnedInterval).IsWithin(0.025));
  EXPECT_FALSE(coverage([](const ScoreSample& sample, Delta delta, Sides sides) {
                 return GuaranteedInterval(sample, delta, sides);
               }).IsWithin(0.025));
}

TEST(PlanTest, ItsSampleHasThePowerAskedForAndAFifthLessHasNot) {
  for (const SampleSizeQuestion& question : {SampleSizeQuestion{0.85, 0.8, 0.1, 0.8},
                                             {0.75, 0.7, 0.5, 0.9},
                                             {0.95, 0.85, 0.3, 0.8},
                                             {0.9, 0.6, 0.8, 0.8},
                                             {0.99, 0.97, 0.5, 0.5}}) {
    const SampleSize size = *PlanSampleSize(question, FivePercent());
    EXPECT_NEAR(1.0 * size.positives / (size.positives + size.negatives), question.prevalence,
                0.01);
    const auto power_with = [&](double share) {
      // An interval that lies wholly above the threshold is a pass.
      return MeasureCoverage(
                 question.at_least, 400,
                 [&](Random& random) {
                   const ScoreSample sample =
                       Draw(Binormal(question.expected_auc), share * size.positives,
                            share * size.negatives, random);
                   return GuaranteedInterval(sample, FivePercent(), Sides::kLower).interval;
                 })
          .miss_rate();
    };
    EXPECT_GE(power_with(1), question.power - 0.05) << question.expected_auc;
    EXPECT_LT(power_with(0.8), question.power) << question.expected_auc;
  }
}

}  // namespace
}  // namespace rankbound
