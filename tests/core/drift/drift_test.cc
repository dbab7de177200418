#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/drift/concentration.h"
#include "core/drift/shift_ranker.h"
#include "core/drift/shift_test.h"
#include "core/drift/stability.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

// In the newer table the first two columns have a correlation of 0.6.
Examples StackedNormals(size_t rows, Random& random) {
  Examples stacked{.columns = {{.name = "a"}, {.name = "b"}, {.name = "c"}}};
  for (size_t row = 0; row < 2 * rows; ++row) {
    const double a = random.Normal();
    stacked.is_positive.push_back(row < rows);
    stacked.columns[0].numbers.push_back(a);
    stacked.columns[1].numbers.push_back(row < rows ? 0.6 * a + 0.8 * random.Normal()
                                                    : random.Normal());
    stacked.columns[2].numbers.push_back(random.Normal());
  }
  return stacked;
}

TEST(ShiftRankerTest, NoHeldOutRowHasASayInAnotherRowsScore) {
  Random random(1);
  Work work;
  Examples stacked = StackedNormals(1000, random);
  const Split split = SplitRows(stacked, {.holdout_share = 0.5, .seed = 1}, work).value();
  const ShiftRanking before = RankByTable(stacked, split, 1, work).value();
  ASSERT_EQ(before.pairs.size(), 1);
  for (size_t place = 1; place < split.holdout.size(); place += 2) {
    stacked.columns[0].numbers[split.holdout.rows[place]] = NAN;
    stacked.columns[2].numbers[split.holdout.rows[place]] = static_cast<double>(place);
  }
  SetThreadCount(1);
  const ShiftRanking after = RankByTable(stacked, split, 1, work).value();
  SetThreadCount(0);
  for (size_t place = 0; place < split.holdout.size(); place += 2)
    ASSERT_EQ(before.holdout_scores[place], after.holdout_scores[place]);
  EXPECT_NE(before.holdout_scores, after.holdout_scores);
}

TEST(ShiftTestTest, PairsWithinASubjectProveNothing) {
  Random random(2);
  Work work;
  Examples stacked = StackedNormals(400, random);
  std::vector<uint64_t> ids;
  for (size_t row = 0; row < 800; ++row) {
    ids.push_back(row % 400);
    if (row < 400) stacked.columns[2].numbers[row] += 2;
  }
  stacked.subject = SubjectColumn(ids);
  const auto test = ShiftTest::Run(stacked, {.seed = 1}, work).value();
  const double auc = test->auc().guaranteed(FivePercent(), Sides::kBoth)->interval.lower;
  const Bound distance = test->TotalVariation().guaranteed(FivePercent(), Sides::kBoth).value();
  EXPECT_NEAR(distance.interval.lower, 1 - std::sqrt(2 * (1 - auc + 1.0 / 200)), 1e-12);
}

TableMasses PlainTable(size_t begin, size_t rows) {
  const auto total = static_cast<double>(rows);
  return {begin, begin + rows, {}, total, 1 / total, 1 / total};
}

TEST(StabilityTest, AColumnThatWasConstantShowsAMoveToEitherSide) {
  for (const double moved : {-1.0, 1.0}) {
    Column column{.numbers = std::vector<double>(200)};
    std::fill_n(column.numbers.begin(), 20, moved);
    const Stability stability =
        Stability::Of(column, {PlainTable(0, 100), PlainTable(100, 100)}, 30, FivePercent());
    // The empty bin counts as half a row.
    EXPECT_NEAR(stability.psi, 0.195 * std::log(40) + 0.2 * std::log(1.25), 1e-12);
    EXPECT_NEAR(stability.by_chance, 3.841459 * 0.02, 1e-6);
    EXPECT_EQ(stability.reading(), Stability::Reading::kLarge);
  }
}

// The exact chances that the interval misses the truth, and that a copy a quarter as wide does, for
// three grades with these shares.
std::array<double, 2> ChancesOfAMiss(Figure Concentration::* kind, std::array<double, 3> shares,
                                     int rows) {
  const TableMasses table = PlainTable(0, rows);
  const double truth = (Concentration::Of(shares, table, {}).*kind).value;
  std::array<double, 2> chances = {0, 0};
  for (int first = 0; first <= rows; ++first) {
    for (int second = 0; first + second <= rows; ++second) {
      const std::array<int, 3> counts = {first, second, rows - first - second};
      std::array<double, 3> seen{};
      double log_chance = std::lgamma(rows + 1);
      for (const size_t grade : {0, 1, 2}) {
        seen[grade] = static_cast<double>(counts[grade]) / rows;
        log_chance += counts[grade] * std::log(shares[grade]) - std::lgamma(counts[grade] + 1);
      }
      if (log_chance < -20) continue;
      const Figure figure = Concentration::Of(seen, table, {}).*kind;
      const Interval bound = figure.guaranteed(FivePercent(), Sides::kBoth)->interval;
      const Interval narrowed = {figure.value + (bound.lower - figure.value) / 4,
                                 figure.value + (bound.upper - figure.value) / 4};
      chances[0] += bound.Contains(truth) ? 0 : std::exp(log_chance);
      chances[1] += narrowed.Contains(truth) ? 0 : std::exp(log_chance);
    }
  }
  return chances;
}

TEST(ConcentrationTest, TheExactChanceOfAMissIsWithinDelta) {
  for (const auto kind : {&Concentration::herfindahl, &Concentration::largest_share}) {
    double worst_if_narrowed = 0;
    for (const int rows : {3, 20, 150}) {
      for (const std::array<double, 3> shares :
           {std::array{0.34, 0.33, 0.33}, {0.7, 0.29, 0.01}, {0.6, 0.2, 0.2}, {0.98, 0.01, 0.01}}) {
        const auto [chance, if_narrowed] = ChancesOfAMiss(kind, shares, rows);
        EXPECT_LE(chance, 0.05);
        worst_if_narrowed = std::max(worst_if_narrowed, if_narrowed);
      }
    }
    EXPECT_GT(worst_if_narrowed, 0.05);
  }
}

TEST(ConcentrationTest, AllowsForGradesThatNoRowHas) {
  // Among a billion equal grades, every row has one of its own.
  const Concentration seen = Concentration::Of(std::vector(500, 0.002), PlainTable(0, 500), {});
  for (const Figure& figure : {seen.herfindahl, seen.largest_share})
    EXPECT_LT(figure.guaranteed(FivePercent(), Sides::kBoth)->interval.lower, 1e-9);
}

TEST(ConcentrationTest, IsAtMostThreeTimesAsWideAsTheApproximation) {
  const Concentration seen =
      Concentration::Of(std::vector{0.5, 0.2, 0.2, 0.1}, PlainTable(0, 10'000), {});
  for (const Figure& figure : {seen.herfindahl, seen.largest_share}) {
    EXPECT_LT(figure.guaranteed(FivePercent(), Sides::kBoth)->interval.width(),
              3 * figure.approximate(FivePercent(), Sides::kBoth).value()->bound.interval.width());
  }
}

}  // namespace
}  // namespace rankbound
