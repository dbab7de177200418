#include "core/bound/scaled_product.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/base/random.h"
#include "core/bound/outcome_table.h"
#include "tests/support/enumeration.h"

namespace rankbound {
namespace {

using Factors = std::vector<std::vector<double>>;

double ScaledLog(const Factors& w, std::vector<double> row_copies = {},
                 std::vector<double> column_copies = {}) {
  row_copies.resize(w.size(), 1);
  column_copies.resize(w[0].size(), 1);
  double least = HUGE_VAL;
  for (const std::vector<double>& row : w)
    least = std::min(least, *std::min_element(row.begin(), row.end()));
  const auto product = [&w](bool transposed) {
    return [&w, transposed](std::span<const double> in, std::span<double> out) {
      for (size_t i = 0; i < w.size(); ++i) {
        for (size_t j = 0; j < w[i].size(); ++j)
          out[transposed ? j : i] += (w[i][j] - 1) * in[transposed ? i : j];
      }
    };
  };
  std::vector<double> scales(w[0].size(), 1);
  return LogScaledProduct({row_copies, column_copies, least, product(false), product(true)},
                          scales);
}

double LogOverEveryMatching(const Factors& w) {
  std::vector<int> partners(w[0].size());
  std::iota(partners.begin(), partners.end(), 0);
  double sum = 0;
  double count = 0;
  do {
    double product = 1;
    for (size_t row = 0; row < w.size(); ++row) product *= w[row][partners[row]];
    sum += product;
    ++count;
  } while (std::next_permutation(partners.begin(), partners.end()));
  return std::log(sum / count);
}

TEST(ScaledProductTest, IsNeverAboveTheMeanOverEveryMatchingAndCloseToIt) {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const size_t columns = 1 + random.Below(6);
    const double bet = trial % 2 == 0 ? 0.97 : 0.2;
    Factors w(1 + random.Below(columns), std::vector<double>(columns));
    for (std::vector<double>& row : w) {
      for (double& factor : row) factor = 1 + bet * (static_cast<double>(random.Below(3)) - 1);
    }
    const double gap = LogOverEveryMatching(w) - ScaledLog(w);
    EXPECT_GE(gap, 0) << trial;
    EXPECT_LT(gap, bet > 0.5 ? 2.5 : 0.05) << trial;
  }
}

TEST(ScaledProductTest, IsExactForASquareTableOfRankOne) {
  EXPECT_NEAR(ScaledLog({{0.5, 1.5}, {0.25, 0.75}}), std::log(0.5 * 0.75), 2e-4);
}

// Columns this nearly equal stop the scaling at once, so only paying for what is left keeps it low.
TEST(ScaledProductTest, PaysForAScalingThatStopsEarly) {
  const Factors w = {{1.004, 0.996}, {1.004, 0.996}};
  EXPECT_NEAR(ScaledLog(w), LogOverEveryMatching(w) - 5e-5, 5e-5);
}

TEST(ScaledProductTest, CopiesAreRepeatedRowsAndColumns) {
  EXPECT_NEAR(ScaledLog({{0.2, 1.5}, {1.9, 1}}, {2, 1}, {1, 3}),
              ScaledLog({{0.2, 1.5, 1.5, 1.5}, {0.2, 1.5, 1.5, 1.5}, {1.9, 1, 1, 1}}), 1e-12);
}

TEST(OutcomeTableTest, MultipliesAsItsCellsDo) {
  const std::vector<OutcomeTable::Entry> rows = {
      {0, 1, 0.5}, {2, 0, 1}, {2, 1, 0.5}, {HUGE_VAL, 2, 2}};
  const std::vector<OutcomeTable::Entry> columns = {
      {1, 0, 3}, {2, 1, 1}, {2, 0, 0.25}, {HUGE_VAL, 1, 1}};
  const std::vector<double> in = {2, 7, 11};
  std::vector<double> by_cells[2] = {{1, 1, 1}, {1, 1, 1}};
  for (const OutcomeTable::Entry& row : rows) {
    for (const OutcomeTable::Entry& column : columns) {
      const double term = -3 * row.weight * column.weight * PairOutcome(row.score, column.score);
      by_cells[0][row.unit] += term * in[column.unit];
      by_cells[1][column.unit] += term * in[row.unit];
    }
  }
  std::vector<double> by_table[2] = {{1, 1, 1}, {1, 1, 1}};
  std::vector<double> scratch;
  const OutcomeTable table(rows, columns);
  table.AddProduct(-3, in, by_table[0], scratch);
  table.AddTransposedProduct(-3, in, by_table[1], scratch);
  EXPECT_EQ(by_table[0], by_cells[0]);
  EXPECT_EQ(by_table[1], by_cells[1]);
}

}  // namespace
}  // namespace rankbound
