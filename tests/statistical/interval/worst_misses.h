#ifndef RANKBOUND_TESTS_STATISTICAL_INTERVAL_WORST_MISSES_H_
#define RANKBOUND_TESTS_STATISTICAL_INTERVAL_WORST_MISSES_H_

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "core/base/delta.h"
#include "tests/support/enumeration.h"

namespace rankbound {

// The scores that each class can have, or those of one kind of subject.
struct ScoreKinds {
  std::vector<double> Both() const {
    std::vector<double> scores = positives;
    scores.insert(scores.end(), negatives.begin(), negatives.end());
    return scores;
  }

  std::vector<double> positives;
  std::vector<double> negatives;
};

// The worst chance of a miss over many cases, for a bound and for a copy narrowed by a third.
class WorstMisses {
 public:
  explicit WorstMisses(double delta) : delta_(*Delta::FromValue(delta)) {}

  Delta delta() const { return delta_; }

  void Add(const ExactMisses& misses) {
    honest_ = std::max(honest_, misses.Worst());
    if (narrowed_ <= delta_.value()) narrowed_ = misses.Worst(2.0 / 3);
  }

  // --gtest_output=xml shows the figures.
  void ExpectThatOnlyTheHonestBoundHolds(std::string_view name = "bound") const {
    EXPECT_LE(honest_, delta_.value()) << name;
    EXPECT_GT(narrowed_, delta_.value()) << name;
    testing::Test::RecordProperty(fmt::format("worst_miss_of_{}_at_{}", name, delta_.value()),
                                  fmt::format("{:.4f}", honest_));
  }

 private:
  Delta delta_;
  double honest_ = 0;
  double narrowed_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_STATISTICAL_INTERVAL_WORST_MISSES_H_
