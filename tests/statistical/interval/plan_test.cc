// Planned sizes for a width and for a comparison, against the bounds that samples really get.

#include <gtest/gtest.h>

#include <cmath>

#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_bet.h"
#include "core/interval/sample_size.h"
#include "tests/support/helpers.h"
#include "tests/support/paired_population.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

Interval IntervalOfOneStudy(const SampleSizeQuestion& question, int positives, int negatives,
                            Random& random) {
  const Sides sides = question.width ? Sides::kBoth : Sides::kLower;
  if (!question.rival) {
    const ScoreSample sample = Draw(Binormal(question.expected_auc), positives, negatives, random);
    return GuaranteedInterval(sample, FivePercent(), sides).interval;
  }
  const PairedRows rows = DrawCorrelated(question.expected_auc, question.rival->auc,
                                         question.rival->correlation, positives, negatives, random);
  Work work;
  return PairedBet::Place(rows.a, rows.b, {.labels = rows.labels}, FivePercent().Split(2), work)
      ->Difference(FivePercent(), sides)
      .interval;
}

void ExpectItsPowerAndLessWithAFifthFewerRows(const SampleSizeQuestion& question) {
  const SampleSize size = *PlanSampleSize(question, FivePercent());
  const auto power_with = [&](double share) {
    // A study that succeeds gives an interval above 0.
    const auto study = [&](Random& random) {
      const Interval ends =
          IntervalOfOneStudy(question, share * size.positives, share * size.negatives, random);
      return Interval{
          question.width ? *question.width - ends.width() : ends.lower + question.rival->margin, 1};
    };
    return MeasureCoverage(0, 400, study).miss_rate();
  };
  EXPECT_NEAR(power_with(1), question.power, 0.07) << size.positives << " positives";
  EXPECT_LT(power_with(0.8), question.power) << size.positives << " positives";
}

TEST(PlanTest, ReachesAWidthAsOftenAsAsked) {
  for (const SampleSizeQuestion& question :
       {SampleSizeQuestion{.expected_auc = 0.85, .width = 0.05},
        {.expected_auc = 0.7, .prevalence = 0.3, .power = 0.9, .width = 0.1},
        {.expected_auc = 0.95, .prevalence = 0.2, .power = 0.5, .width = 0.04},
        {.expected_auc = 0.85, .width = 0.08, .rival = {{0.82, 0.7}}},
        {.expected_auc = 0.85, .prevalence = 0.2, .power = 0.9, .width = 0.2, .rival = {{0.82}}}}) {
    ExpectItsPowerAndLessWithAFifthFewerRows(question);
  }
}

TEST(PlanTest, PassesAComparisonAsOftenAsAsked) {
  for (const SampleSizeQuestion& question :
       {SampleSizeQuestion{.expected_auc = 0.85, .prevalence = 0.2, .rival = {{0.82, 0.7, 0.01}}},
        {.expected_auc = 0.85, .power = 0.9, .rival = {{0.75}}},
        {.expected_auc = 0.8, .rival = {{0.8, 0.9, 0.03}}}}) {
    ExpectItsPowerAndLessWithAFifthFewerRows(question);
  }
}

// The expected values are moments of simulated samples.
TEST(PlanTest, KnowsHowASamplesSpreadVaries) {
  constexpr int kTrials = 2000;
  const SamplingNoise noise = SamplingNoiseOf({0.85}, {150, 300});
  double sum = 0;
  double squares = 0;
  Random random(/*seed=*/3, /*stream=*/0);
  for (int trial = 0; trial < kTrials; ++trial) {
    const double error =
        DeLongStandardError(PairMomentsOf(Draw(Binormal(0.85), 150, 300, random))).value();
    const double spread = error * error / (1.0 / 150 + 1.0 / 300);
    sum += spread;
    squares += spread * spread;
  }
  const double mean = sum / kTrials;
  EXPECT_NEAR(noise.mean_spread / mean, 1, 0.015);
  EXPECT_NEAR(noise.of_spread * mean / std::sqrt(squares / kTrials - mean * mean), 1, 0.05);
}

}  // namespace
}  // namespace rankbound
