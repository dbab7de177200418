#include <gtest/gtest.h>

#include <cmath>

#include "core/interval/binned.h"
#include "core/interval/block_bet.h"
#include "core/interval/bootstrap.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/sample_size.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

Coverage CoverageOf(std::string_view method, const Population& population, int positives,
                    int negatives, double narrowing = 1) {
  return MeasureCoverage(population.auc, 600, [&](Random& random) {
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

TEST(AucCoverageTest, RejectsANarrowedCopy) {
  EXPECT_FALSE(CoverageOf(kMatchingMethod, Binormal(0.75), 150, 60, 0.55).IsWithin(0.025));
  EXPECT_FALSE(CoverageOf(kDominanceMethod, AllOrNothing(0.8), 30, 300, 0.6).IsWithin(0.025));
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

TEST(AucCoverageTest, BlocksHoldOnHardPopulationsAndRejectANarrowedCopy) {
  // A large delta makes misses common enough to count in few trials.
  const Delta delta = *Delta::FromValue(0.3);
  const auto coverage = [&](const Population& population, int n, int m, double narrowing) {
    return MeasureCoverage(population.auc, 80, [&](Random& random) {
      const ScoreSample sample = Draw(population, n, m, random);
      return Narrowed(IntervalByMethod(kBlockMethod, sample, delta, Sides::kBoth)->interval,
                      Auc(sample), narrowing);
    });
  };
  for (const Population& population : HardPopulations()) {
    EXPECT_TRUE(coverage(population, 200, 1000, 1).IsWithin(0.15)) << population.name;
  }
  EXPECT_TRUE(coverage(HeavyTies(), 1100, 1000, 1).IsWithin(0.15));
  EXPECT_FALSE(coverage(Binormal(0.75), 200, 1000, 0.3).IsWithin(0.15));
}

// The proof rests on this mean, which a bet that peeked at its block would raise many times over.
TEST(AucCoverageTest, TheAimedWealthHasMeanOneAtTheTruth) {
  constexpr int kTrials = 1500;
  const Population population = HeavyTies();
  for (const bool mirrored : {false, true}) {
    Random random(mirrored);
    double mean = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      mean += AimedWealth(Cuttings(Draw(population, 70, 50, random), /*seed=*/trial), mirrored,
                          mirrored ? 1 - population.auc : population.auc, *Delta::FromValue(0.5)) /
              kTrials;
    }
    EXPECT_NEAR(mean, 1, 0.12);
  }
}

TEST(AucWidthTest, StaysCloseToDeLongsOnNormalScores) {
  struct Ceiling {
    int n;
    int m;
    double auc;
    double ratio;
  };
  for (const auto& [n, m, auc, ratio] : {Ceiling{100, 100, 0.75, 1.38},
                                         {100, 100, 0.9, 1.42},
                                         {1000, 1000, 0.75, 1.29},
                                         {1000, 1000, 0.9, 1.38},
                                         {200, 2000, 0.75, 1.28},
                                         {200, 2000, 0.9, 1.37},
                                         {200, 20'000, 0.75, 1.25},
                                         {200, 20'000, 0.9, 1.32},
                                         {10'000, 10'000, 0.75, 1.25},
                                         {10'000, 10'000, 0.9, 1.3},
                                         {40'000, 40'000, 0.9, 1.4}}) {
    Random random(1);
    double guaranteed = 0;
    double delong = 0;
    for (int trial = 0; trial < 3 + 2500 / n; ++trial) {
      const ScoreSample sample = Draw(Binormal(auc), n, m, random);
      guaranteed += GuaranteedInterval(sample, FivePercent(), Sides::kBoth).interval.width();
      delong += DeLongInterval(sample, FivePercent(), Sides::kBoth)->width();
    }
    EXPECT_LE(guaranteed / delong, ratio) << n << ", " << m << ", " << auc;
    // Much less would mean a wrong constant.
    EXPECT_GE(guaranteed / delong, ratio - 0.1) << n << ", " << m << ", " << auc;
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
