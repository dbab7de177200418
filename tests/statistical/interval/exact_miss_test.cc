// Each bound's exact chance of missing, on small populations that are tuned against it. Only lower
// ends are listed: an upper end is the lower end of the mirrored sample.

#include <array>

#include "core/bound/two_stage_bound.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_bet.h"
#include "core/interval/roc_band.h"
#include "tests/statistical/interval/worst_misses.h"

namespace rankbound {
namespace {

using LowerEndOf = std::function<double(const ScoreSample&)>;

const ScoreKinds kLostOnlyIfBothAreUnlucky = {{1, 3}, {0, 2}};
const ScoreKinds kWonOnlyIfBothAreLucky = {{0, 2}, {1, 3}};
const ScoreKinds kTwoGrades = {{0, 1}, {0, 1}};
const ScoreKinds kThreeGrades = {{0, 1, 2}, {0, 1, 2}};
const ScoreKinds kOnlyPositivesVary = {{0, 1, 2}, {1}};
const ScoreKinds kAllOrNothing = {{0, 2}, {1}};
const std::array kTwoScoresAClass = {kLostOnlyIfBothAreUnlucky, kWonOnlyIfBothAreLucky, kTwoGrades};

// One sample: a row for each kind, with its count.
struct CountedRows {
  CountedRows(KindCounts positives, KindCounts negatives) {
    labels.assign(positives.size(), 1);
    labels.resize(positives.size() + negatives.size());
    counts.assign(positives.begin(), positives.end());
    counts.insert(counts.end(), negatives.begin(), negatives.end());
  }

  std::vector<uint8_t> labels;
  std::vector<double> counts;
};

double TrueAucOf(const ScoreKinds& kinds, KindChances positives, KindChances negatives) {
  return MeanOverKinds(positives, negatives, [&](int i, int j) {
    return PairOutcome(kinds.positives[i], kinds.negatives[j]);
  });
}

FinitePopulations PopulationsOf(const ScoreKinds& kinds, int n, int m) {
  return {{static_cast<int>(kinds.positives.size()), n},
          {static_cast<int>(kinds.negatives.size()), m},
          [kinds](KindChances p, KindChances q) { return TrueAucOf(kinds, p, q); }};
}

ExactMisses MissesOf(const ScoreKinds& kinds, FinitePopulations populations,
                     const LowerEndOf& lower_end) {
  return {
      std::move(populations), [&](KindCounts positives, KindCounts negatives) {
        const CountedRows rows(positives, negatives);
        Work work;
        return lower_end(*ScoreSample::FromCounts(kinds.Both(), rows.labels, rows.counts, work));
      }};
}

ExactMisses MissesOf(const ScoreKinds& kinds, int n, int m, const LowerEndOf& lower_end) {
  return MissesOf(kinds, PopulationsOf(kinds, n, m), lower_end);
}

TEST(ExactMissTest, OfTheMethodsForSmallSamples) {
  for (const std::string_view method :
       {kDominanceMethod, kMatchingMethod, kChernoffMethod, kAgarwalMethod}) {
    WorstMisses worst(0.025);
    const auto lower_end = [&](const ScoreSample& sample) {
      return IntervalByMethod(method, sample, worst.delta(), Sides::kLower)->interval.lower;
    };
    for (const auto& [n, m] : {std::pair{1, 1}, {2, 30}, {9, 9}, {30, 12}, {10, 100}}) {
      for (const ScoreKinds& kinds : kTwoScoresAClass) worst.Add(MissesOf(kinds, n, m, lower_end));
    }
    worst.Add(MissesOf(kThreeGrades, 6, 8, lower_end));
    worst.Add(MissesOf(kOnlyPositivesVary, 30, 3000, lower_end));
    worst.ExpectThatOnlyTheHonestBoundHolds(method.substr(0, method.find('/')));
  }
}

TEST(ExactMissTest, OfTheTwoStageBoundAtEverySize) {
  for (const double delta : {0.3, 0.025, 0.001}) {
    WorstMisses worst(delta);
    const auto add = [&](const ScoreKinds& kinds, int n, int m) {
      const NormalStaircase staircase(n, m, worst.delta());
      worst.Add(MissesOf(kinds, n, m, [&](const ScoreSample& sample) {
        return TwoStageLowerEnd(TableMomentsOf(sample, Auc(sample)), staircase);
      }));
    };
    for (const auto& [n, m] : {std::pair{1, 1}, {3, 40}, {15, 15}, {50, 50}, {100, 20}}) {
      for (const ScoreKinds& kinds : kTwoScoresAClass) add(kinds, n, m);
    }
    add(kThreeGrades, 8, 9);
    add(kOnlyPositivesVary, 60, 1'000'000);
    add(kAllOrNothing, 1000, 1'000'000);
    worst.ExpectThatOnlyTheHonestBoundHolds();
  }
}

TEST(ExactMissTest, OfTheJointBound) {
  for (const double delta : {0.3, 0.025}) {
    WorstMisses worst(delta);
    const auto lower_end = [&](const ScoreSample& sample) {
      return JointLowerEnd(TableMomentsOf(sample, Auc(sample)), worst.delta());
    };
    for (const auto& [n, m] : {std::pair{2, 2}, {20, 200}, {120, 120}}) {
      for (const ScoreKinds& kinds : kTwoScoresAClass) worst.Add(MissesOf(kinds, n, m, lower_end));
    }
    worst.Add(MissesOf(kAllOrNothing, 5000, 500'000, lower_end));
    worst.ExpectThatOnlyTheHonestBoundHolds();
  }
}

// The sizes are those at which it passes from one method to another.
TEST(ExactMissTest, OfTheDefaultInterval) {
  for (const double delta : {0.15, 0.025}) {
    WorstMisses worst(delta);
    const auto lower_end = [&](const ScoreSample& sample) {
      return GuaranteedInterval(sample, worst.delta(), Sides::kLower).interval.lower;
    };
    for (const ScoreKinds& kinds : kTwoScoresAClass) {
      worst.Add(MissesOf(kinds, delta > 0.1 ? 40 : 70, delta > 0.1 ? 36 : 66, lower_end));
    }
    for (const int n : {9, 10, 40, 400}) worst.Add(MissesOf(kAllOrNothing, n, 4000, lower_end));
    worst.Add(MissesOf({{1}, {0, 2}}, 3000, 3000, lower_end));
    worst.ExpectThatOnlyTheHonestBoundHolds();
  }
}

// The true scores of a bin may be in any order. At worst, its positives are below its negatives.
TEST(ExactMissTest, OfBins) {
  WorstMisses worst(0.025);
  for (const auto& [n, m] : {std::pair{5, 5}, {30, 40}}) {
    worst.Add(MissesOf(kTwoGrades, PopulationsOf(kWonOnlyIfBothAreLucky, n, m),
                       [&](const ScoreSample& bins) {
                         return BinnedInterval(bins, worst.delta(), Sides::kLower).interval.lower;
                       }));
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

// The band spends delta on all rates at once, so one rate alone misses far less often.
TEST(ExactMissTest, OfTheRocBand) {
  const Delta delta = *Delta::FromValue(0.4);
  for (const double fpr : {0.3, 0.7}) {
    FinitePopulations populations = PopulationsOf(kTwoGrades, 25, 25);
    populations.truth = [fpr](KindChances p, KindChances q) {
      return TprAt(RocCurve{{0, 0}, {q[1], p[1]}, {1, 1}}, fpr);
    };
    const ExactMisses misses = MissesOf(kTwoGrades, populations, [&](const ScoreSample& sample) {
      return TprAt(GuaranteedBand(sample, RocOf(sample), delta, 200).lower, fpr);
    });
    EXPECT_LE(misses.Worst(), delta.value() / 2);
    EXPECT_GT(misses.Worst(0.1), delta.value() / 2);
  }
}

TEST(ExactMissTest, OfADifference) {
  struct PairedKinds {
    ScoreKinds a;
    ScoreKinds b;
  };
  // On the first, a bet that samples its matchings from a fixed seed misses in 12% of samples.
  const PairedKinds one_odd_negative = {{{1}, {2, 0}}, {{1}, {0, 2}}};
  const PairedKinds opposed = {kLostOnlyIfBothAreUnlucky, {{3, 1}, {2, 0}}};
  const PairedKinds mostly_alike = {kTwoGrades, {{0, 1}, {0, 0}}};
  const PairedKinds three_kinds = {kThreeGrades, {{2, 0, 1}, {1, 2, 0}}};
  for (const double delta : {0.05, 0.025}) {
    WorstMisses worst(delta);
    const auto add = [&](const PairedKinds& kinds, int n, int m) {
      FinitePopulations populations = PopulationsOf(kinds.a, n, m);
      populations.truth = [kinds](KindChances p, KindChances q) {
        return TrueAucOf(kinds.a, p, q) - TrueAucOf(kinds.b, p, q);
      };
      worst.Add({populations, [&](KindCounts positives, KindCounts negatives) {
                   const CountedRows rows(positives, negatives);
                   Work work;
                   return PairedBet::Place(kinds.a.Both(), kinds.b.Both(),
                                           {.labels = rows.labels, .counts = rows.counts},
                                           *Delta::FromValue(0.025), work)
                       ->Difference(worst.delta(), Sides::kLower)
                       .interval.lower;
                 }});
    };
    for (const int m : {1, 7, 52, 53, 108, 600}) add(one_odd_negative, 52, m);
    add(one_odd_negative, 4000, 1100);  // By the two-stage bound.
    for (const auto& [n, m] : {std::pair{1, 1}, {4, 60}, {30, 30}, {41, 40}}) {
      add(opposed, n, m);
      add(mostly_alike, n, m);
    }
    add(three_kinds, 7, 8);
    worst.ExpectThatOnlyTheHonestBoundHolds();
  }
}

}  // namespace
}  // namespace rankbound
