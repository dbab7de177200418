// Seeded coverage of the pair bets on several AUCs at once, on populations that are too large to
// list: subjects of very uneven sizes whose rows all win or all lose, and models that react to
// earlier folds.

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/bound/pair_bet.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

struct CompositeTrial {
  double truth;
  double seen;
  double lower;
};

double MeanOutcomeOf(const FixedPairs& pairs) {
  const UnitPairs::Form form = pairs.MeanForm(/*mirrored=*/false);
  return pairs.Pull(form, UnitValues::Ones(pairs.unit_count())).sum() / 2 + pairs.Own(form).sum();
}

// The second check shows that these trials can tell a bound that is too narrow.
void ExpectFewMisses(const std::function<CompositeTrial(Random&)>& draw) {
  std::vector<CompositeTrial> trials(400);
  ParallelFor(trials.size(), [&](size_t trial) {
    Random random(/*seed=*/5, trial);
    trials[trial] = draw(random);
  });
  const auto misses = [&trials](double narrowing) {
    return std::ranges::count_if(trials, [narrowing](const CompositeTrial& trial) {
      return trial.seen - narrowing * (trial.seen - trial.lower) > trial.truth;
    });
  };
  EXPECT_LE(misses(1), 20);
  EXPECT_GT(misses(0.5), 20);
}

// Subject s has 1 + 60 / (s + 1) positives, which all win if `wins[s]`, and three negatives.
PairTerms UnevenSubjects(const std::vector<bool>& wins) {
  std::vector<uint8_t> labels;
  std::vector<uint32_t> units;
  std::vector<double> scores;
  for (uint32_t subject = 0; subject < wins.size(); ++subject) {
    scores.insert(scores.end(), 1 + 60 / (subject + 1), wins[subject] ? 1 : -1);
    labels.resize(scores.size(), 1);
    scores.insert(scores.end(), 3, 0);
    labels.resize(scores.size(), 0);
    units.resize(scores.size(), subject);
  }
  const std::vector<double> masses(labels.size(), 1);
  return {{labels, masses, units, wins.size()}, scores};
}

// One draw decides all parts of a subject, so the parts' errors move together.
MeanOfPairs PartsThatMoveTogether(const std::vector<double>& aucs, Random& random) {
  std::vector<double> draws(150);
  for (double& draw : draws) draw = random.Uniform();
  std::vector<PairTerms> parts;
  for (const double auc : aucs) {
    std::vector<bool> wins;
    for (const double draw : draws) wins.push_back(draw < auc);
    parts.push_back(UnevenSubjects(wins));
  }
  return MeanOfPairs(std::move(parts));
}

TEST(CompositeCoverageTest, OfClassesThatAreNotEquallyEasy) {
  ExpectFewMisses([](Random& random) {
    const MeanOfPairs pairs = PartsThatMoveTogether({0.35, 0.5, 0.65}, random);
    Work work;
    return CompositeTrial{0.5, MeanOutcomeOf(pairs),
                          FixedSizesLowerEnd(pairs, false, FivePercent(), work)};
  });
}

TEST(CompositeCoverageTest, OfTwoSamples) {
  ExpectFewMisses([](Random& random) {
    const MeanOfPairs pairs = PartsThatMoveTogether({0.7, 0.3}, random);
    Work work;
    return CompositeTrial{0.5, MeanOutcomeOf(pairs),
                          TwoPartLowerEnd(pairs, false, FivePercent(), work)};
  });
}

// Once the folds have been lucky, the next model is a nearly perfect one, which keeps that luck.
TEST(CompositeCoverageTest, OfForwardFoldsWhoseModelsKeepTheirLuck) {
  ExpectFewMisses([](Random& random) {
    constexpr int kFolds = 4;
    std::deque<PairTerms> folds;
    std::vector<const FixedPairs*> pairs;
    CompositeTrial trial{};
    while (folds.size() < kFolds) {
      const double auc = trial.seen - trial.truth > 0.04 ? 0.95 : 0.7;
      std::vector<bool> wins;
      while (wins.size() < 100) wins.push_back(random.Uniform() < auc);
      pairs.push_back(&folds.emplace_back(UnevenSubjects(wins)));
      trial.truth += auc / kFolds;
      trial.seen += MeanOutcomeOf(folds.back()) / kFolds;
    }
    Work work;
    trial.lower = ForwardLowerEnd(pairs, false, FivePercent(), work);
    return trial;
  });
}

}  // namespace
}  // namespace rankbound
