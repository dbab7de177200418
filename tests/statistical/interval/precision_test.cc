// The guaranteed interval for the average precision: its exact chance of a miss, its coverage and
// its width.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "core/base/distributions.h"
#include "core/interval/precision_interval.h"
#include "core/metric/roc.h"
#include "tests/statistical/interval/worst_misses.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

// The true value, if the kinds of each class have these shares of it.
double PrecisionOverKinds(const ScoreKinds& kinds, KindChances positives, KindChances negatives,
                          double of_a_positive, double of_a_negative) {
  const auto above = [](const std::vector<double>& scores, KindChances shares, double score) {
    double sum = 0;
    for (size_t kind = 0; kind < scores.size(); ++kind)
      sum += shares[kind] * (scores[kind] >= score);
    return sum;
  };
  double sum = 0;
  for (size_t kind = 0; kind < positives.size(); ++kind) {
    if (positives[kind] == 0) continue;
    const double hits = of_a_positive * above(kinds.positives, positives, kinds.positives[kind]);
    const double misses = of_a_negative * above(kinds.negatives, negatives, kinds.positives[kind]);
    sum += positives[kind] * hits / (hits + misses);
  }
  return sum > 0 ? sum / above(kinds.positives, positives, -HUGE_VAL) : 0;
}

// The upper end is negated, so that either is a lower bound. A class with no rows gives no figure.
double PrecisionEndOf(const ScoreKinds& kinds, KindCounts positives, KindCounts negatives,
                      std::optional<double> prevalence, double sign, Delta delta) {
  std::vector<double> counts(positives.begin(), positives.end());
  counts.insert(counts.end(), negatives.begin(), negatives.end());
  std::vector<uint8_t> labels(positives.size(), 1);
  labels.resize(counts.size());
  Work work;
  const absl::StatusOr<ScoreSample> sample =
      ScoreSample::FromCounts(kinds.Both(), labels, counts, work);
  if (!sample.ok()) return -1;
  const double seen = sample->positive_mass() / (sample->positive_mass() + sample->negative_mass());
  const Interval ends = AveragePrecisionInterval(*sample, prevalence.value_or(seen), delta,
                                                 sign > 0 ? Sides::kLower : Sides::kUpper);
  return sign > 0 ? ends.lower : -ends.upper;
}

TEST(ExactPrecisionTest, AtAStatedPrevalence) {
  for (const double sign : {1, -1}) {
    WorstMisses worst(0.1);
    const auto add = [&](const ScoreKinds& kinds, int n, int m, double prevalence) {
      const auto truth = [&](KindChances p, KindChances q) {
        return sign * PrecisionOverKinds(kinds, p, q, prevalence, 1 - prevalence);
      };
      worst.Add({{{static_cast<int>(kinds.positives.size()), n},
                  {static_cast<int>(kinds.negatives.size()), m},
                  truth},
                 [&](KindCounts positives, KindCounts negatives) {
                   return PrecisionEndOf(kinds, positives, negatives, prevalence, sign,
                                         worst.delta());
                 }});
    };
    add({{1}, {0, 1}}, 100'000, 600, 0.1);  // Only one precision is in doubt.
    add({{0, 2}, {1}}, 400, 10'000'000, 0.5);
    add({{0, 2}, {1}}, 400, 400, 1e-4);
    add({{0, 1}, {0, 1}}, 50, 30, 0.5);
    add({{0, 1}, {0, 1}}, 3, 40, 0.3);
    add({{1, 3}, {0, 2}}, 20, 60, 0.05);
    add({{0, 1, 2}, {0, 1, 2}}, 8, 6, 0.3);
    worst.ExpectThatOnlyTheHonestBoundHolds(sign > 0 ? "lower" : "upper");
  }
}

// One draw picks both the class and the kind, so the class counts are random too.
TEST(ExactPrecisionTest, AtTheSamplesPrevalence) {
  for (const double sign : {1, -1}) {
    WorstMisses worst(0.1);
    const auto add = [&](const ScoreKinds& kinds, int rows) {
      const size_t split = kinds.positives.size();
      const auto truth = [&](KindChances p, KindChances) {
        return sign * PrecisionOverKinds(kinds, p.first(split), p.subspan(split), 1, 1);
      };
      worst.Add({{{static_cast<int>(kinds.Both().size()), rows}, {1, 1}, truth},
                 [&](KindCounts counts, KindCounts) {
                   return PrecisionEndOf(kinds, counts.first(split), counts.subspan(split),
                                         std::nullopt, sign, worst.delta());
                 }});
    };
    add({{0}, {0}}, 600);
    add({{0, 2}, {1}}, 50);
    add({{0, 1}, {0, 1}}, 5);
    add({{0, 1}, {0, 1}}, 18);
    worst.ExpectThatOnlyTheHonestBoundHolds(sign > 0 ? "lower" : "upper");
  }
}

// The precision at the positives' quantiles, by the midpoint rule.
double BinormalPrecision(double auc, double prevalence) {
  constexpr int kSteps = 20'000;
  const double shift = std::numbers::sqrt2 * NormalQuantile(auc);
  double sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double recall = (step + 0.5) / kSteps;
    const double false_rate = NormalCdf(NormalQuantile(recall) - shift);
    sum += prevalence * recall / (prevalence * recall + (1 - prevalence) * false_rate);
  }
  return sum / kSteps;
}

TEST(PrecisionCoverageTest, HoldsOnNormalScoresAndIsNotMuchWiderThanTheApproximateInterval) {
  const double truth = BinormalPrecision(0.8, 1.0 / 11);
  const Coverage coverage = MeasureCoverage(truth, 60, [](Random& random) {
    const ScoreSample sample = Draw(Binormal(0.8), 500, 5000, random);
    return AveragePrecisionInterval(sample, 1.0 / 11, FivePercent(), Sides::kBoth);
  });
  EXPECT_TRUE(coverage.IsWithin(0.025));
  // The delta method's mean width is 0.078 here.
  EXPECT_LT(coverage.mean_width, 2.3 * 0.078);
}

// With one score for all rows, the average precision is the prevalence.
TEST(PrecisionCoverageTest, HoldsForAScorerThatTellsNothing) {
  const auto coverage = [](double narrowing) {
    return MeasureCoverage(0.3, 3000, [&](Random& random) {
      std::vector<uint8_t> labels(1000);
      for (uint8_t& label : labels) label = random.Uniform() < 0.3;
      Work work;
      const ScoreSample sample = *ScoreSample::FromLabels(std::vector(1000, 0.0), labels, work);
      return Narrowed(AveragePrecisionInterval(sample, sample.positive_mass() / 1000, FivePercent(),
                                               Sides::kBoth),
                      AveragePrecision(sample), narrowing);
    });
  };
  EXPECT_TRUE(coverage(1).IsWithin(0.025));
  EXPECT_FALSE(coverage(0.5).IsWithin(0.025));
}

// Negatives that outscore every positive are too rare to be seen in most of these samples, and
// still lower the true value. The sample's value is then 1, and has no standard error.
TEST(PrecisionCoverageTest, AllowsForRareNegativesAtTheTop) {
  constexpr double kRare = 0.01;
  const Population population{
      .positive = [](Random& random) { return 1 + random.Uniform(); },
      .negative = [](Random& random) { return random.Uniform() < kRare ? 3.0 : 0.0; }};
  const double truth = 1 - kRare * std::log(1 + 1 / kRare);  // The integral of u / (u + kRare).
  const auto coverage = [&](double narrowing) {
    return MeasureCoverage(truth, 100, [&](Random& random) {
      const ScoreSample sample = Draw(population, 250, 250, random);
      return Narrowed(AveragePrecisionInterval(sample, 0.5, FivePercent(), Sides::kBoth),
                      AveragePrecision(sample), narrowing);
    });
  };
  EXPECT_TRUE(coverage(1).IsWithin(0.025));
  EXPECT_FALSE(coverage(1.0 / 3).IsWithin(0.025));
}

// From the formula of docs/intervals.md in NumPy, with G maximised numerically and fine grids of
// odds and of t. The program's coarser steps may only widen the interval.
TEST(PrecisionIntervalTest, MatchesAnotherComputation) {
  std::vector<double> positives;
  std::vector<double> negatives;
  for (int row = 0; row < 120; ++row) positives.push_back(std::floor(40 * std::sqrt(row / 120.0)));
  for (int row = 0; row < 600; ++row)
    negatives.push_back(std::floor(36 * std::pow(row / 600.0, 3)));
  const ScoreSample sample = SampleOf(positives, negatives);
  for (const auto& [prevalence, exact] :
       {std::pair<double, Interval>{1.0 / 6, {0.3946, 0.7589}}, {0.02, {0.0625, 0.4632}}}) {
    const Interval ends = AveragePrecisionInterval(sample, prevalence, FivePercent(), Sides::kBoth);
    EXPECT_THAT(exact.lower - ends.lower, testing::AllOf(testing::Ge(0), testing::Le(0.003)));
    EXPECT_THAT(ends.upper - exact.upper, testing::AllOf(testing::Ge(0), testing::Le(0.003)));
  }
}

TEST(PrecisionIntervalTest, HoldsTheSamplesValueAtExtremeSettings) {
  const std::vector<double> scores = {2, 2, 1, 1};
  const std::vector<uint8_t> labels = {1, 0, 1, 0};
  Work work;
  for (const std::vector<double>& counts : std::vector<std::vector<double>>{
           {1, 0, 0, 1}, {3, 2, 0, 4}, {1e14, 0, 5, 1e14}, {2, 1e14, 1, 3}}) {
    const ScoreSample sample = *ScoreSample::FromCounts(scores, labels, counts, work);
    for (const double prevalence : {1e-200, 0.3, 1 - 1e-15}) {
      for (const double delta : {1e-100, 1e-9, 0.05, 0.99}) {
        const Interval ends =
            AveragePrecisionInterval(sample, prevalence, *Delta::FromValue(delta), Sides::kBoth);
        EXPECT_TRUE(ends.Contains(AveragePrecision(sample, prevalence)))
            << counts[0] << " " << prevalence << " " << delta;
        EXPECT_TRUE(ends.lower >= 0 && ends.upper <= 1);
      }
    }
  }
}

}  // namespace
}  // namespace rankbound
