// The parts of the bounds for cut-offs, bands and classes, against values worked out another way.

#include <gtest/gtest.h>

#include <cmath>

#include "core/base/distributions.h"
#include "core/base/random.h"
#include "core/bound/multi_stage_bound.h"
#include "core/bound/pair_of_samples.h"
#include "core/bound/rate_slack.h"
#include "core/bound/unit_bet.h"
#include "core/bound/unit_cut.h"
#include "core/interval/share_sample.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

TEST(ShareSampleTest, TrialsGetClopperAndPearsonsIntervalAndWilsons) {
  // From R's binom.test(7, 20) and prop.test(7, 20, correct = FALSE).
  const ShareSample sample = ShareSample::OfTrials(7, 20);
  EXPECT_NEAR(sample.Guaranteed(FivePercent(), Sides::kBoth).lower, 0.1539092, 1e-7);
  EXPECT_NEAR(sample.Guaranteed(FivePercent(), Sides::kBoth).upper, 0.5921885, 1e-7);
  EXPECT_NEAR(sample.Approximate(FivePercent(), Sides::kBoth).lower, 0.1811918, 1e-7);
  EXPECT_NEAR(sample.Approximate(FivePercent(), Sides::kBoth).upper, 0.5671457, 1e-7);
  EXPECT_NEAR(ShareSample::OfTrials(59, 59).LowerEnd(FivePercent()), std::pow(0.05, 1.0 / 59),
              1e-10);
}

TEST(ShareSampleTest, UnitsThatAreHitsOrMissesComeCloseToThatFromBelow) {
  const Interval exact = ShareSample::OfTrials(70, 200).Guaranteed(FivePercent(), Sides::kBoth);
  const Interval closed_form =
      ShareSample::OfUnits(std::array{1.0, 0.0}, std::array{1.0, 1.0}, std::array{70.0, 130.0})
          .Guaranteed(FivePercent(), Sides::kBoth);
  EXPECT_LT(closed_form.lower, exact.lower);
  EXPECT_GT(closed_form.upper, exact.upper);
  EXPECT_LT(closed_form.width(), 1.06 * exact.width());
}

TEST(ShareSampleTest, AWeightedShareNearsTheDeltaMethodOnManyUnits) {
  // A half weigh 1 and are hits 20% of the time; the others weigh 0.1 and are hits 90% of the time.
  const ShareSample sample =
      ShareSample::OfUnits(std::array{1.0, 0.0, 0.1, 0.0}, std::array{1.0, 1.0, 0.1, 0.1},
                           std::array{1e5, 4e5, 4.5e5, 0.5e5});
  const double share = 0.29 / 1.1;
  const double squares = 1.045e5 * std::pow(1 - share, 2) + 4.005e5 * share * share;
  const double width = 2 * 1.959964 * std::sqrt(squares) / 5.5e5;
  EXPECT_DOUBLE_EQ(sample.value(), share);
  EXPECT_NEAR(sample.Approximate(FivePercent(), Sides::kBoth).width() / width, 1, 1e-4);
  EXPECT_NEAR(sample.Guaranteed(FivePercent(), Sides::kBoth).width() / width, 1.005, 0.005);
}

TEST(RateSlackTest, TheChanceOfCrossingIsBirnbaumAndTingeysForADistanceAlone) {
  for (const auto& [n, d] : {std::pair{1, 0.7}, {10, 0.35}, {41, 0.2}, {500, 0.06}}) {
    double chance = 0;
    for (int j = 0; j < n * (1 - d); ++j) {
      chance += d * std::exp(std::lgamma(n + 1) - std::lgamma(j + 1) - std::lgamma(n - j + 1) +
                             (n - j) * std::log(1 - d - 1.0 * j / n) +
                             (j - 1) * std::log(d + 1.0 * j / n));
    }
    EXPECT_NEAR(ChanceOfCrossing(n, {.distance = d}), chance, 1e-6) << n;
    EXPECT_GE(ChanceOfCrossing(n, {.distance = d}), chance);
  }
}

TEST(RateSlackTest, TheSlackSpendsAllOfItsDeltaOnUniformScores) {
  constexpr int kRows = 41;
  constexpr int kTrials = 40'000;
  const RateSlack slack = SlackOfClass(kRows, FivePercent());
  std::vector<double> edges;
  for (int below = 0; below < kRows; ++below)
    edges.push_back(HighestRate(1.0 * below / kRows, slack));
  Random random(/*seed=*/1, 0);
  double crossings = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> scores(kRows);
    for (double& score : scores) score = random.Uniform();
    std::sort(scores.begin(), scores.end());
    crossings += !std::equal(scores.begin(), scores.end(), edges.begin(), std::less_equal());
  }
  EXPECT_NEAR(crossings / kTrials, 0.05, 0.004);
}

TEST(IndependentPairTest, TheDivisionsSpendDeltaAndNoMore) {
  for (const int steps : {4, 16, 48}) {
    double holds = 0;
    double second_holds_before = 0;
    for (const DeltaPair& pair : PairOfSamples{true, 100, 300, steps}.Divisions(FivePercent())) {
      holds += pair.first.confidence() * (pair.second.confidence() - second_holds_before);
      second_holds_before = pair.second.confidence();
    }
    EXPECT_GE(holds, 0.95);
    EXPECT_LT(holds, 0.965);
  }
}

TEST(MultiStageTest, TheRadiusIsThatOfTheChiBarDistribution) {
  EXPECT_NEAR(SquaredRadius(1, FivePercent()), std::pow(NormalQuantile(0.95), 2), 1e-6);
  const double of_two = SquaredRadius(2, FivePercent());
  EXPECT_NEAR(NormalCdf(-std::sqrt(of_two)) + std::exp(-of_two / 2) / 4, 0.05, 1e-8);
}

// The search that follows the forecast is only used on many units.
TEST(UnitBetTest, TheForecastLeadsToNearlyTheBoundOfAllBets) {
  const auto lower_end = [](int lines) {
    UnitSide sides[2] = {{.by_scorer = {{}}}, {.by_scorer = {{}}}};
    for (int line = 0; line < lines; ++line) {
      const int kind = line * 100 / lines;
      const double score = NormalQuantile((kind + 0.5) / 100);
      const double weight = score < 0.5 ? 1 : 0.2;
      sides[0].by_scorer[0].positives.push_back({score + 1.2, static_cast<uint32_t>(line), weight});
      sides[1].by_scorer[0].negatives.push_back({score, static_cast<uint32_t>(line), weight});
      for (UnitSide& side : sides) side.copies.push_back(3000.0 / lines);
    }
    const UnitCut cut(sides[0], sides[1]);
    Work work;
    return UnitBetLowerEnd(std::array<const UnitFactors*, 1>{&cut},
                           UnitStakes::ForWeightedRows(3000, 3000, false, FivePercent()), 0.9,
                           false, work);
  };
  EXPECT_LE(lower_end(3000), lower_end(100) + 1e-5);
  EXPECT_NEAR(lower_end(3000), lower_end(100), 4e-4);
}

}  // namespace
}  // namespace rankbound
