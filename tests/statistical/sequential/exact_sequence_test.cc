#include <gtest/gtest.h>

#include "core/sequential/confidence_sequence.h"

namespace rankbound {
namespace {

// Blocks that are won or lost outright vary the most. The chance of ever missing follows from the
// chances of the counts of wins that have not yet missed.
TEST(ExactSequenceTest, TheChanceOfEverMissingIsWithinDeltaAndThatOfANarrowedCopyIsNot) {
  constexpr int kBlocks = 70;
  const Delta delta = *Delta::FromValue(0.05);
  std::vector<std::vector<double>> lower_ends(kBlocks + 1);
  for (int blocks = 1; blocks <= kBlocks; ++blocks) {
    for (int wins = 0; wins <= blocks; ++wins) {
      ConfidenceSequence::State state{};
      state.front() = blocks - wins;
      state.back() = wins;
      lower_ends[blocks].push_back(ConfidenceSequence(state).IntervalAt(delta).lower);
    }
  }
  const auto worst_miss = [&](double narrowing) {
    double worst = 0;
    for (double truth = 0.005; truth < 1; truth += 0.005) {
      std::vector<double> alive(kBlocks + 1);
      alive[0] = 1;
      double miss = 0;
      for (int blocks = 1; blocks <= kBlocks; ++blocks) {
        for (int wins = blocks; wins >= 0; --wins) {
          alive[wins] = alive[wins] * (1 - truth) + (wins > 0 ? alive[wins - 1] * truth : 0);
          const double mean = 1.0 * wins / blocks;
          if (mean - narrowing * (mean - lower_ends[blocks][wins]) > truth)
            miss += std::exchange(alive[wins], 0);
        }
      }
      worst = std::max(worst, miss);
    }
    return worst;
  };
  EXPECT_LE(worst_miss(1), 0.025);
  EXPECT_GT(worst_miss(2.0 / 3), 0.025);
}

}  // namespace
}  // namespace rankbound
