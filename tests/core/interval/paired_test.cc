#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/interval/paired_bet.h"
#include "core/interval/paired_block.h"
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

TEST(PairedBlockTest, EstimatesTheMeanOverEveryMatchingWithoutBias) {
  const std::vector<ScorePair> rows = {{3, 1}, {2, 4}, {5, 2}, {2, 0}};
  const std::vector<ScorePair> columns = {{2, 2}, {0, 3}, {4, 1}, {3, 0}, {2, 5}};
  const auto outcome = [](double x, double y) { return x > y ? 1 : x == y ? 0.5 : 0; };
  for (const double bet : {0.9, -0.6}) {
    double exact = 0;
    std::vector<int> partners = {0, 1, 2, 3, 4};
    do {
      double product = 1;
      for (size_t row = 0; row < rows.size(); ++row) {
        const ScorePair& column = columns[partners[row]];
        product *= 1 + bet * (outcome(rows[row][0], column[0]) - outcome(rows[row][1], column[1]));
      }
      exact += product / 120;
    } while (std::next_permutation(partners.begin(), partners.end()));

    const PairedBlock block(rows, columns);
    Random random(1);
    double mean = 0;
    for (int run = 0; run < 100'000; ++run) mean += std::exp(block.LogProductEstimate(bet, random));
    EXPECT_NEAR(mean / 100'000 / exact, 1, 0.003) << bet;
  }
}

TEST(PairedBlockTest, HasLittleNoiseOnLargeBlocks) {
  Random random(2);
  const PairedRows drawn = DrawCorrelated(0.85, 0.8, 0.5, 1000, 1000, random);
  std::vector<ScorePair> pairs;
  for (size_t row = 0; row < 2000; ++row) pairs.push_back({drawn.a[row], drawn.b[row]});
  const PairedBlock block({pairs.data(), 1000}, {pairs.data() + 1000, 1000});
  for (int run = 0; run < 5; ++run) {
    EXPECT_NEAR(block.LogProductEstimate(0.3, random), block.LogProductEstimate(0.3, random), 0.6);
  }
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
