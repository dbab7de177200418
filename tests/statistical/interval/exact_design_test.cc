// The exact chance of a miss for weights, shares and two samples, on small
// populations that are tuned against each bound.

#include <algorithm>
#include <array>
#include <numeric>

#include "core/bound/two_sample_bet.h"
#include "core/figure/difference.h"
#include "core/figure/group_auc.h"
#include "core/figure/operating_point.h"
#include "core/interval/guaranteed.h"
#include "core/interval/unit_interval.h"
#include "tests/statistical/interval/worst_misses.h"

namespace rankbound {
namespace {

template <typename T>
void AppendByKind(const std::vector<T>& kinds, KindCounts counts, std::vector<T>& to) {
  for (size_t kind = 0; kind < kinds.size(); ++kind) to.insert(to.end(), counts[kind], kinds[kind]);
}

std::vector<uint8_t> LabelsFor(KindCounts positives, size_t size) {
  std::vector<uint8_t> labels(std::reduce(positives.begin(), positives.end()), 1);
  labels.resize(size);
  return labels;
}

// For a bound on one sample.
FinitePopulations OneSide(int kinds, int draws, const std::function<double(KindChances)>& truth) {
  return {
      {kinds, draws}, {1, 1}, [truth](KindChances chances, KindChances) { return truth(chances); }};
}

double MeanOf(const std::vector<double>& values, KindChances chances) {
  return std::transform_reduce(values.begin(), values.end(), chances.begin(), 0.0);
}

// Two kinds of row in each class, with their scores under A and B and their weights.
struct WeightedKinds {
  ScoreKinds a;
  ScoreKinds b;
  ScoreKinds weights;
};

TEST(ExactDesignTest, OfWeightedRows) {
  const WeightedKinds rare_heavy_loser = {{{0, 2}, {1, 1}}, {{2, 2}, {1, 1}}, {{1, 0.3}, {1, 1}}};
  const WeightedKinds both_vary = {{{1, 3}, {0, 2}}, {{3, 1}, {0, 2}}, {{1, 0.5}, {0.5, 1}}};
  const WeightedKinds light_loser = {{{0, 2}, {1, 1}}, {{2, 0}, {1, 1}}, {{0.7, 1}, {1, 1}}};
  for (const bool is_paired : {false, true}) {
    WorstMisses worst(0.05);
    const auto add = [&](const WeightedKinds& kinds, int n, int m) {
      const auto truth = [&kinds, is_paired](KindChances p, KindChances q) {
        return MeanOverKinds(
                   p, q,
                   [&](int i, int j) {
                     const double of_b =
                         is_paired ? PairOutcome(kinds.b.positives[i], kinds.b.negatives[j]) : 0;
                     return kinds.weights.positives[i] * kinds.weights.negatives[j] *
                            (PairOutcome(kinds.a.positives[i], kinds.a.negatives[j]) - of_b);
                   }) /
               MeanOf(kinds.weights.positives, p) / MeanOf(kinds.weights.negatives, q);
      };
      const bool negatives_vary = kinds.a.negatives[0] != kinds.a.negatives[1];
      worst.Add(
          {{{2, n}, {2, negatives_vary ? m : 1}, truth},
           [&](KindCounts positives, KindCounts drawn) {
             const std::array all_alike = {m, 0};
             const auto column_of = [&](const ScoreKinds& of_kinds) {
               std::vector<double> column;
               AppendByKind(of_kinds.positives, positives, column);
               AppendByKind(of_kinds.negatives, negatives_vary ? drawn : all_alike, column);
               return column;
             };
             const std::vector<double> weights = column_of(kinds.weights);
             const std::vector<uint8_t> labels = LabelsFor(positives, weights.size());
             const RowDesign design{
                 .labels = labels, .weights = weights, .weighting = {Weighting::Weights::kCapped}};
             Work work;
             return (is_paired ? PairedUnitInterval(column_of(kinds.a), column_of(kinds.b), 1,
                                                    design, worst.delta(), Sides::kLower, work)
                               : UnitInterval(column_of(kinds.a), 1, design, worst.delta(),
                                              Sides::kLower, work))
                 ->interval.lower;
           }});
    };
    for (const auto& [n, m] : {std::pair{3, 9}, {12, 5}, {16, 16}}) add(both_vary, n, m);
    for (const int n : {10, 60, 200}) {
      add(rare_heavy_loser, n, 5 * n);
      add(light_loser, n, 5 * n);
    }
    worst.ExpectThatOnlyTheHonestBoundHolds(is_paired ? "paired" : "single");
  }
}

TEST(ExactDesignTest, OfShares) {
  const std::vector<double> parts = {0, 0.2, 1};
  const std::vector<double> wholes = {1, 0.25, 1};
  WorstMisses of_units(0.025);
  WorstMisses of_trials(0.025);
  WorstMisses of_groups(0.025);
  for (const int draws : {1, 3, 10, 40}) {
    of_units.Add(
        {OneSide(3, draws, [&](KindChances p) { return MeanOf(parts, p) / MeanOf(wholes, p); }),
         [&](KindCounts counts, KindCounts) {
           const std::vector<double> copies(counts.begin(), counts.end());
           return ShareSample::OfUnits(parts, wholes, copies).LowerEnd(of_units.delta());
         }});
    of_trials.Add(
        {OneSide(2, draws, [](KindChances p) { return p[0]; }), [&](KindCounts counts, KindCounts) {
           return ShareSample::OfTrials(counts[0], draws).LowerEnd(of_trials.delta());
         }});
    of_groups.Add({OneSide(3, draws, [&](KindChances p) { return MeanOf(parts, p); }),
                   [&](KindCounts counts, KindCounts) {
                     std::vector<double> values;
                     AppendByKind(parts, counts, values);
                     return MeanOverGroups(values, {0, 1})
                         .guaranteed(of_groups.delta(), Sides::kLower)
                         ->interval.lower;
                   }});
  }
  of_units.ExpectThatOnlyTheHonestBoundHolds("units");
  of_trials.ExpectThatOnlyTheHonestBoundHolds("trials");
  of_groups.ExpectThatOnlyTheHonestBoundHolds("groups");
}

// Its positives lose or win outright, against so many negatives.
ScoreSample WinsAndLosses(KindCounts positives, double negatives) {
  Work work;
  return *ScoreSample::FromCounts(
      std::array{0.0, 2.0, 1.0}, std::array<uint8_t, 3>{1, 1, 0},
      std::array<double, 3>{1.0 * positives[0], 1.0 * positives[1], negatives}, work);
}

TEST(ExactDesignTest, OfTwoSamples) {
  WorstMisses by_bet(0.05);
  WorstMisses by_staircase(0.05);
  for (const auto& [n, m] : {std::pair{2, 12}, {20, 20}, {40, 6}}) {
    const FinitePopulations populations = {
        {2, n}, {2, m}, [](KindChances a, KindChances b) { return a[1] - b[1]; }};
    by_bet.Add({populations, [&](KindCounts a, KindCounts b) {
                  return TwoSampleBet(WinsAndLosses(a, 1e4), WinsAndLosses(b, 1e4), by_bet.delta(),
                                      Sides::kLower)
                      .interval.lower;
                }});
    // Exact binomial bounds leave the staircase no slack to hide behind.
    const auto binomial = [](KindCounts counts) {
      const ShareSample sample = ShareSample::OfTrials(counts[1], counts[0] + counts[1]);
      return Figure{.guaranteed = Promising({}, std::bind_front(&ShareSample::Guaranteed, sample))};
    };
    const PairOfSamples relation{true, 1.0 * n, 1.0 * m, 24};
    by_staircase.Add({populations, [&](KindCounts a, KindCounts b) {
                        return DifferenceOfFigures(binomial(a), binomial(b), {0, 1}, relation)
                            .guaranteed(by_staircase.delta(), Sides::kLower)
                            ->interval.lower;
                      }});
  }
  by_bet.ExpectThatOnlyTheHonestBoundHolds("bet");
  by_staircase.ExpectThatOnlyTheHonestBoundHolds("staircase");
}

// Rows of two grades, with what a figure of the curve needs of them.
struct GradedRows {
  GradedRows(KindCounts positives, KindCounts negatives)
      : counts{1.0 * positives[0], 1.0 * positives[1], 1.0 * negatives[0], 1.0 * negatives[1]},
        scorer(*ScorerEstimate::Of(kScores, {.labels = kLabels, .counts = counts}, work)) {}

  static constexpr std::array<double, 4> kScores = {0, 1, 0, 1};
  static constexpr std::array<uint8_t, 4> kLabels = {1, 1, 0, 0};
  std::array<double, 4> counts;
  Work work;
  ScorerEstimate scorer;
};

TEST(ExactDesignTest, OfBothEndsOfTheSensitivityAtOneSpecificity) {
  constexpr double kFpr = 0.3;
  for (const double sign : {1, -1}) {
    WorstMisses worst(0.05);
    const auto truth = [sign](KindChances p, KindChances q) {
      return sign * TprAt(RocCurve{{0, 0}, {q[1], p[1]}, {1, 1}}, kFpr);
    };
    for (const auto& [n, m] : {std::pair{4, 12}, {12, 40}, {40, 16}}) {
      worst.Add({{{2, n}, {2, m}, truth}, [&](KindCounts positives, KindCounts negatives) {
                   GradedRows rows(positives, negatives);
                   const ClassRates rates = *ClassRates::Of(rows.scorer, std::nullopt, rows.work);
                   const Interval ends =
                       SensitivityAtFpr(rates, RocOf(rows.scorer.tally()), kFpr)
                           .guaranteed(worst.delta(), sign > 0 ? Sides::kLower : Sides::kUpper)
                           ->interval;
                   return sign > 0 ? ends.lower : -ends.upper;
                 }});
    }
    worst.ExpectThatOnlyTheHonestBoundHolds(sign > 0 ? "lower" : "upper");
  }
}

}  // namespace
}  // namespace rankbound
