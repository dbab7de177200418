#include <gtest/gtest.h>

#include "core/interval/delong.h"
#include "core/interval/paired_bet.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"

namespace rankbound {
namespace {

Interval DifferenceOf(const PairedRows& rows) {
  Work work;
  return PairedBet::Place(rows.a, rows.b, {.labels = rows.labels}, FivePercent().Split(2), work)
      ->Difference(FivePercent(), Sides::kBoth)
      .interval;
}

TEST(PairedCoverageTest, HoldsOnHardPopulations) {
  const std::vector<Population> populations = HardPopulations();
  for (size_t index = 0; index < populations.size(); ++index) {
    const Population& a = populations[index];
    const Population& b = populations[(index + 1) % populations.size()];
    for (const auto& [n, m] : {std::pair{1, 20}, {5, 50}, {60, 30}}) {
      const Coverage coverage = MeasureCoverage(a.auc - b.auc, 250, [&](Random& random) {
        return DifferenceOf(DrawUnrelated(a, b, n, m, random));
      });
      EXPECT_TRUE(coverage.IsWithin(0.025)) << a.name << ", " << n << ", " << m;
    }
  }
}

TEST(PairedCoverageTest, RejectsANarrowedCopy) {
  const auto coverage = [](int n, int m, double narrowing) {
    return MeasureCoverage(0.05, 1000, [&](Random& random) {
      const Interval interval = DifferenceOf(DrawCorrelated(0.8, 0.75, 0.5, n, m, random));
      return Narrowed(interval, (interval.lower + interval.upper) / 2, narrowing);
    });
  };
  EXPECT_TRUE(coverage(80, 80, 1).IsWithin(0.025));
  EXPECT_FALSE(coverage(80, 80, 0.55).IsWithin(0.025));  // The bet has more than a third to spare.
  EXPECT_TRUE(coverage(1700, 1700, 1).IsWithin(0.025));
  EXPECT_FALSE(coverage(1700, 1700, 2.0 / 3).IsWithin(0.025));
}

TEST(PairedWidthTest, StaysCloseToDeLongs) {
  for (const double correlation : {0.5, 0.9}) {
    for (const int size : {1000, 10'000}) {
      Random random(1);
      double guaranteed = 0;
      double delong = 0;
      for (int trial = 0; trial < 5; ++trial) {
        const PairedRows rows = DrawCorrelated(0.85, 0.83, correlation, size, size, random);
        const RowDesign design{.labels = rows.labels};
        std::vector<double> gaps = PlacementGaps(rows.a, design);
        const std::vector<double> other = PlacementGaps(rows.b, design);
        for (size_t row = 0; row < gaps.size(); ++row) gaps[row] -= other[row];
        delong += 2 * 1.96 * *StandardErrorOfGaps(gaps, design);
        guaranteed += DifferenceOf(rows).width();
      }
      EXPECT_LE(guaranteed / delong, size == 1000 ? 1.6 : 1.3) << correlation << ", " << size;
      EXPECT_GE(guaranteed / delong, size == 1000 ? 1.45 : 1.12) << correlation << ", " << size;
    }
  }
}

}  // namespace
}  // namespace rankbound
