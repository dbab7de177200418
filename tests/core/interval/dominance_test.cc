#include "core/bound/dominance.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/interval/guaranteed.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

TEST(DominanceTest, MatchesValuesComputedElsewhere) {
  struct Case {
    double auc;
    int64_t k;
    Interval dominance, chernoff;
  };
  for (const Case& known : {Case{1, 5, {0.47817625, 1}, {0.47817625, 1}},
                            Case{0.9, 30, {0.72519646, 0.97998206}, {0.69310062, 0.98728952}},
                            Case{0.75, 200, {0.67395167, 0.81620880}, {0.66140447, 0.82644111}},
                            Case{0.9, 1000, {0.87625587, 0.92061933}, {0.87227985, 0.92379633}}}) {
    const Interval dominance = DominanceInterval(known.auc, known.k, FivePercent(), Sides::kBoth);
    EXPECT_NEAR(dominance.lower, known.dominance.lower, 1e-8);
    EXPECT_NEAR(dominance.upper, known.dominance.upper, 1e-8);
    const PairMoments moments{.positives = 1.0 * known.k, .negatives = 5000, .auc = known.auc};
    const Interval chernoff = ChernoffInterval(moments, FivePercent(), Sides::kBoth);
    EXPECT_NEAR(chernoff.lower, known.chernoff.lower, 1e-8);
    EXPECT_NEAR(chernoff.upper, known.chernoff.upper, 1e-8);
  }
}

TEST(DominanceTest, OneSideSpendsAllOfDelta) {
  const Interval lower = DominanceInterval(1, 5, FivePercent(), Sides::kLower);
  EXPECT_NEAR(lower.lower, std::pow(0.05, 0.2), 1e-9);
  EXPECT_EQ(DominanceInterval(0.5, 50, FivePercent(), Sides::kLower).upper, 1);
  EXPECT_EQ(DominanceInterval(0.5, 50, FivePercent(), Sides::kUpper).lower, 0);
}

TEST(DominanceTest, ReachesItsNormalLimitOnHugeCounts) {
  for (const int64_t k : {int64_t{10'000'000}, int64_t{50'000'000'000}}) {
    const Interval interval = DominanceInterval(0.8, k, FivePercent(), Sides::kBoth);
    // The mean of a standard normal beyond its 97.5% quantile.
    EXPECT_NEAR(interval.width() / 2 / std::sqrt(0.16 / k), 2.3378, 1e-3) << k;
  }
}

TEST(AgarwalTest, IsThePublishedFormula) {
  const PairMoments moments{.positives = 100, .negatives = 400, .auc = 0.7};
  const double reach = std::sqrt(500 * std::log(40) / (2 * 100 * 400));
  EXPECT_NEAR(AgarwalInterval(moments, FivePercent(), Sides::kBoth).lower, 0.7 - reach, 1e-12);
  EXPECT_NEAR(AgarwalInterval(moments, FivePercent(), Sides::kBoth).upper, 0.7 + reach, 1e-12);
}

}  // namespace
}  // namespace rankbound
