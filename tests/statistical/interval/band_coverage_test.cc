#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/interval/roc_band.h"
#include "core/metric/rank_statistic.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

// Far closer to the truth than any band below is wide.
RocCurve NearlyTrueCurve(const Population& population) {
  Random random(9);
  return Thinned(RocOf(Draw(population, 200'000, 200'000, random)), 400);
}

// How far the truth is inside the band at its worst point, on each side, as an interval about 0.
Interval Clearance(const RocBand& band, const RocCurve& truth, const RocCurve& sample,
                   double narrowing) {
  Interval clearance{-1, 1};
  for (int step = 0; step <= 200; ++step) {
    const double fpr = step / 200.0;
    const Interval range =
        Narrowed(band.Range([fpr](const RocCurve& edge) { return TprAt(edge, fpr); }),
                 TprAt(sample, fpr), narrowing);
    clearance.lower = std::max(clearance.lower, range.lower - TprAt(truth, fpr) - 1e-12);
    clearance.upper = std::min(clearance.upper, range.upper - TprAt(truth, fpr) + 1e-12);
  }
  return clearance;
}

Coverage BandCoverage(const Population& population, const RocCurve& truth, int positives,
                      int negatives, double narrowing) {
  return MeasureCoverage(0, 200, [&](Random& random) {
    const ScoreSample sample = Draw(population, positives, negatives, random);
    const RocCurve curve = RocOf(sample);
    return Clearance(GuaranteedBand(sample, curve, FivePercent(), 200), truth, curve, narrowing);
  });
}

TEST(BandCoverageTest, HoldsEverywhereAtOnceAndRejectsANarrowedCopy) {
  for (const Population& population : HardPopulations()) {
    const RocCurve truth = NearlyTrueCurve(population);
    for (const auto& [n, m] : {std::pair{3, 100}, {100, 3000}, {500, 50}}) {
      EXPECT_TRUE(BandCoverage(population, truth, n, m, 1).IsWithin(0.025)) << population.name << n;
    }
    EXPECT_FALSE(BandCoverage(population, truth, 100, 3000, 0.25).IsWithin(0.025))
        << population.name;
  }
}

TEST(BandWidthTest, IsNearThePlainBandInTheMiddleAndFarNarrowerInTheCorner) {
  Random random(1);
  const ScoreSample sample = Draw(Binormal(0.9), 5000, 5000, random);
  const RocCurve curve = RocOf(sample);
  const RateSlack plain{.distance = std::sqrt(std::log(4 / 0.05) / (2 * 5000))};
  const RocBand reference = BandAround(curve, plain, plain, 20'000);
  const RocBand band = GuaranteedBand(sample, curve, FivePercent());
  const auto width_ratio = [&](double fpr) {
    const auto tpr = [fpr](const RocCurve& edge) { return TprAt(edge, fpr); };
    return band.Range(tpr).width() / reference.Range(tpr).width();
  };
  EXPECT_LE(width_ratio(0.2), 1.07);
  EXPECT_LE(width_ratio(0.01), 0.55);
  // The plain band is the curve shifted along both axes.
  EXPECT_NEAR(TprAt(reference.lower, 0.3), TprAt(curve, 0.3 - plain.distance) - plain.distance,
              5e-4);
  EXPECT_NEAR(TprAt(reference.upper, 0.3), TprAt(curve, 0.3 + plain.distance) + plain.distance,
              5e-4);
}

TEST(BandCoverageTest, CarriesOverToTheRankStatistic) {
  const Population population = HeavyTies();
  const Phi phi = *Phi::Parse("best:0.7");
  const auto statistic = [&](const RocCurve& curve) {
    return RankStatisticOfCurve(curve, 0.2, phi);
  };
  const auto coverage = [&, truth = statistic(NearlyTrueCurve(population))](double narrowing) {
    return MeasureCoverage(truth, 200, [&](Random& random) {
      const ScoreSample sample = Draw(population, 200, 800, random);
      const RocCurve curve = RocOf(sample);
      return Narrowed(GuaranteedBand(sample, curve, FivePercent(), 300).Range(statistic),
                      statistic(curve), narrowing);
    });
  };
  EXPECT_TRUE(coverage(1).IsWithin(0.025));
  EXPECT_LE(coverage(1).mean_width, 0.3);
  EXPECT_FALSE(coverage(0.15).IsWithin(0.025));
}

}  // namespace
}  // namespace rankbound
