#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/interval/paired_bet.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"

namespace rankbound {
namespace {

Interval PairedDifference(const PairedRows& rows, std::span<const double> counts = {}) {
  Work work;
  return PairedBet::Place(rows.a, rows.b, {.labels = rows.labels, .counts = counts},
                          FivePercent().Split(2), work)
      ->Difference(FivePercent(), Sides::kBoth)
      .interval;
}

TEST(PairedBetTest, DependsOnNeitherRowOrderNorThreadCountByEitherMethod) {
  for (const int rows_a_class : {500, 5000}) {
    Random random(3);
    PairedRows rows =
        DrawUnrelated(HeavyTies(), Binormal(0.8), rows_a_class + 50, rows_a_class, random);
    const Interval first = PairedDifference(rows);
    std::reverse(rows.a.begin(), rows.a.end());
    std::reverse(rows.b.begin(), rows.b.end());
    std::reverse(rows.labels.begin(), rows.labels.end());
    SetThreadCount(1);
    const Interval second = PairedDifference(rows);
    SetThreadCount(0);
    EXPECT_NEAR(first.lower, second.lower, 1e-13);
    EXPECT_NEAR(first.upper, second.upper, 1e-13);
    EXPECT_TRUE(first.Contains(HeavyTies().auc - 0.8));
  }
}

TEST(PairedBetTest, SwappingTheScorersOrTheClassesMirrorsTheInterval) {
  for (const auto& [n, m] : {std::pair{30, 70}, {70, 30}, {10'242, 10'243}, {10'243, 10'242}}) {
    Random random(5);
    PairedRows rows = DrawCorrelated(0.85, 0.64, 0, n, m, random);
    const Interval plain = PairedDifference(rows);
    EXPECT_TRUE(plain.Contains(0.21));
    EXPECT_LT(plain.width(), 2.8 / std::sqrt(std::min(n, m)));
    EXPECT_NEAR(PairedDifference({rows.b, rows.a, rows.labels}).lower, -plain.upper, 1e-9);
    for (uint8_t& label : rows.labels) label = !label;
    EXPECT_NEAR(PairedDifference(rows).upper, -plain.lower, 1e-9);
  }
}

TEST(PairedBetTest, CountsAreRepeatedRows) {
  const Interval counted =
      PairedDifference({{1, 2, 3, 9}, {2, 1, 1, 9}, {0, 1, 0, 1}}, std::vector<double>{2, 3, 1, 0});
  const Interval repeated =
      PairedDifference({{1, 1, 2, 2, 2, 3}, {2, 2, 1, 1, 1, 1}, {0, 0, 1, 1, 1, 0}});
  EXPECT_EQ(counted.lower, repeated.lower);
  EXPECT_EQ(counted.upper, repeated.upper);
}

TEST(PairedBetTest, HasAClosedFormForIdenticalScorers) {
  Random random(4);
  PairedRows rows = DrawCorrelated(0.8, 0.8, 0, 20, 30, random);
  rows.b = rows.a;
  // With so few rows every bet is the largest, and its product is 1.
  const double reach = (1 - std::pow(0.025, 1.0 / 20)) / 0.97;
  EXPECT_NEAR(PairedDifference(rows).lower, -reach, 1e-9);
  EXPECT_NEAR(PairedDifference(rows).upper, reach, 1e-9);
}

}  // namespace
}  // namespace rankbound
