#include <cmath>
#include <vector>

#include "core/base/random.h"
#include "core/sequential/block_builder.h"
#include "core/sequential/change_detector.h"
#include "core/sequential/confidence_sequence.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

TEST(BlockBuilder, CountsTiesAsHalfAndUsesEveryRowSinceTheLastBlock) {
  BlockBuilder builder;
  EXPECT_FALSE(builder.Add(1, false));
  EXPECT_FALSE(builder.Add(2, false));
  EXPECT_FALSE(builder.Add(5, false));
  EXPECT_FALSE(builder.Add(2, true));
  const std::optional<StreamBlock> block = builder.Add(3, true);
  ASSERT_TRUE(block);
  EXPECT_DOUBLE_EQ(block->auc, 3.5 / 6);
  EXPECT_EQ(block->positives, 2);
  EXPECT_THAT(builder.state().open_negatives, testing::IsEmpty());
}

TEST(BlockBuilder, EndsBlocksByLabelsAlone) {
  Random random(1);
  BlockBuilder informative;
  BlockBuilder constant;
  for (int row = 0; row < 2000; ++row) {
    const bool positive = random.Uniform() < 0.2;
    ASSERT_EQ(informative.Add(random.Normal(), positive).has_value(),
              constant.Add(0, positive).has_value());
  }
}

TEST(BlockBuilder, StaysSmallWhileOneClassIsAbsent) {
  BlockBuilder builder;
  for (int row = 0; row < 10'000; ++row) builder.Add(row, false);
  EXPECT_LE(builder.state().open_negatives.size(), 512U);
}

// The gamblers' wealth, value by value, as docs/monitor-guarantees.md defines it.
double WealthByDefinition(const std::vector<double>& values, double mean) {
  double wealth = 0;
  for (int gambler = 0; gambler < 14; ++gambler) {
    double money = (gambler < 6 ? 1 : std::pow(2, 5 - gambler)) / 7;
    for (const double value : values)
      money *= 1 + 0.9 / std::pow(2, gambler) * (value - mean) / mean;
    wealth += money;
  }
  return wealth;
}

TEST(ConfidenceSequence, EndsWhereTheWealthReachesTwoOverDelta) {
  Random random(2);
  ConfidenceSequence sequence;
  std::vector<double> values;
  std::vector<double> mirrored;
  for (int block = 0; block < 200; ++block) {
    values.push_back(static_cast<double>(40 + random.Below(25)) / 64);
    mirrored.push_back(1 - values.back());
    sequence.Add(values.back());
  }
  const Interval interval = sequence.IntervalAt(FivePercent());
  for (const double wealth : {WealthByDefinition(values, interval.lower),
                              WealthByDefinition(mirrored, 1 - interval.upper)}) {
    EXPECT_GE(wealth, 40);
    EXPECT_LT(wealth, 40.05);
  }
}

TEST(ConfidenceSequence, RoundingToStepsKeepsTheMeanAndOnlyWidens) {
  const std::vector<double> values(500, 0.8);
  ConfidenceSequence sequence;
  for (const double value : values) sequence.Add(value);
  EXPECT_NEAR(*sequence.Mean(), 0.8, 1e-12);
  EXPECT_GE(WealthByDefinition(values, sequence.IntervalAt(FivePercent()).lower), 40);
}

TEST(ConfidenceSequence, SaysNothingBeforeTheFirstBlock) {
  EXPECT_FALSE(ConfidenceSequence().Mean());
  EXPECT_EQ(ConfidenceSequence().IntervalAt(FivePercent()).width(), 1);
}

TEST(ChangeDetector, EqualsTheSumOverEveryPossibleTimeOfChange) {
  const std::vector<StreamBlock> blocks = {{0.9, 2}, {0.5, 3}, {0.75, 2}, {0.1, 4}};
  ChangeDetector detector(0.8);
  for (const StreamBlock& block : blocks) detector.Add(block);
  double expected = 0;
  for (const double stake : {0.9, 0.6, 0.35, 0.15, 0.04}) {
    for (size_t start = 0; start < blocks.size(); ++start) {
      auto money = static_cast<double>(blocks[start].positives);
      for (size_t at = start; at < blocks.size(); ++at) {
        money *= 1 - stake / 0.2 * (blocks[at].auc - 0.8);
      }
      expected += money / 5;
    }
  }
  EXPECT_NEAR(detector.evidence(), expected, 1e-9);
}

}  // namespace
}  // namespace rankbound
