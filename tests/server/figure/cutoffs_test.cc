// Given and chosen thresholds, through the use case.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>
#include "core/base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/server/figure/evaluation_fixture.h"

namespace rankbound::server {
namespace {

using Cutoffs = EvaluationFixture;

// The negatives score 0 to 199, and the positives 150 to 249. `risk` is the same turned round.
std::string Ladder() {
  return TableOfLines("label,score,risk,scale,half", 300, [](int row) {
    const int score = row < 200 ? row : row - 50;
    return fmt::format("{:d},{},{},{},{}", row >= 200, score, -score, row < 200 ? 10 : 1, row % 2);
  });
}

TEST_F(Cutoffs, ARowIsFlaggedFromTheThresholdOn) {
  for (const char* options :
       {R"({"threshold": [180]})",
        R"({"threshold": [-180], "score": "risk", "lower_is_positive": true})"}) {
    const v1::Cutoff cutoff = Evaluate(Ladder(), options)->cutoffs(0);
    EXPECT_DOUBLE_EQ(cutoff.sensitivity().value(), 0.7);
    EXPECT_DOUBLE_EQ(cutoff.specificity().value(), 0.9);
    EXPECT_DOUBLE_EQ(cutoff.precision().value(), 70.0 / 90);
    EXPECT_DOUBLE_EQ(cutoff.negative_predictive_value().value(), 180.0 / 210);
    EXPECT_DOUBLE_EQ(cutoff.share_flagged().value(), 0.3);
    EXPECT_DOUBLE_EQ(cutoff.lift().value(), 70.0 / 30);
  }
}

TEST_F(Cutoffs, PrecisionFollowsTheWeightsOrAStatedPrevalence) {
  const auto precision = [&](const char* options) {
    return Evaluate(Ladder(), options)->cutoffs(0).precision();
  };
  const v1::Figure weighted =
      precision(R"({"threshold": [180], "weight": "scale", "sampled_by_class": true})");
  EXPECT_NEAR(weighted.value(), 70.0 / 270, 1e-12);
  EXPECT_LT(weighted.lower(), weighted.value());
  const v1::Figure stated = precision(R"({"threshold": [180], "prevalence": 0.01})");
  EXPECT_NEAR(stated.value(), 0.007 / (0.007 + 0.099), 1e-12);
  EXPECT_THAT(stated.guaranteed().assumption_ids(), testing::Contains("stated-prevalence"));
}

// At most 13 of 200 trials with a chance of 0.1 succeed in 5.7% of runs, and at most 12 in 3.2%.
TEST_F(Cutoffs, AChosenThresholdIsTheOrderStatisticOfTheBinomialTest) {
  const v1::Cutoff cutoff = Evaluate(Ladder(), R"({"min_specificity": [0.9]})")->cutoffs(0);
  EXPECT_EQ(cutoff.rule(), "score > 187");
  EXPECT_DOUBLE_EQ(cutoff.specificity().value(), 0.94);
  EXPECT_EQ(cutoff.specificity().lower(), 0.9);
  EXPECT_DOUBLE_EQ(cutoff.sensitivity().value(), 0.62);
}

TEST_F(Cutoffs, APrintedThresholdIsShortAndFlagsTheSameRows) {
  for (const double gap : {0.1, 1e-7}) {
    std::vector<double> scores;
    const std::string table = TableOfLines("label,score", 400, [&](int row) {
      const double score = scores.emplace_back(std::sqrt(2.0) + gap * (row - 200) * std::sqrt(3.0));
      return fmt::format("{:d},{}", row * 7 % 400 < row, score);
    });
    const auto result =
        Evaluate(table, R"({"min_sensitivity": [0.8], "min_specificity": [0.8], "gains": true})");
    const auto shown = [](const v1::Cutoff& cutoff) {
      return std::stod(cutoff.rule().substr(std::strlen("score >= ")));
    };
    const auto flagged = [&](double threshold) {
      return std::count_if(scores.begin(), scores.end(),
                           [&](double score) { return score >= threshold; });
    };
    for (const auto* cutoffs : {&result->cutoffs(), &result->gains()}) {
      for (const v1::Cutoff& cutoff : *cutoffs) {
        EXPECT_THAT(cutoff.rule(), testing::MatchesRegex(gap == 0.1 ? "score >= -?[0-9.]{1,6}"
                                                                    : "score >= [0-9.]{1,9}"));
        EXPECT_EQ(flagged(shown(cutoff)), flagged(cutoff.threshold())) << cutoff.rule();
      }
    }
    // Each is rounded the way that keeps its guarantee.
    EXPECT_LT(shown(result->cutoffs(0)), result->cutoffs(0).threshold());
    EXPECT_GT(shown(result->cutoffs(1)), result->cutoffs(1).threshold());
    EXPECT_THAT(result->cutoffs(0).summary(), testing::HasSubstr("is rounded"));
  }
}

TEST_F(Cutoffs, ATargetThatTheRowsCannotShowIsInconclusive) {
  const auto result = Evaluate(Ladder(), R"({"min_sensitivity": [0.9, 0.99]})");
  EXPECT_TRUE(result->cutoffs(0).has_threshold());
  EXPECT_FALSE(result->cutoffs(1).has_threshold());
  EXPECT_EQ(result->verdict(), v1::VERDICT_INCONCLUSIVE);
}

TEST_F(Cutoffs, TheVerdictIsTheWorstOfAllGates) {
  const auto verdict = [&](const char* gates) {
    return Evaluate(Ladder(), fmt::format(R"({{"threshold": [180], "require": [{}]}})", gates))
        ->verdict();
  };
  EXPECT_EQ(verdict(R"("gini=0.5", "sensitivity=0.6")"), v1::VERDICT_PASS);
  EXPECT_EQ(verdict(R"("gini=0.5", "sensitivity=0.7")"), v1::VERDICT_INCONCLUSIVE);
  EXPECT_EQ(verdict(R"("specificity=0.99", "sensitivity=0.7")"), v1::VERDICT_FAIL);
  EXPECT_THAT(Evaluate(Ladder(), R"({"require": ["sensitivity=0.7"]})"), IsRefused("`threshold`"));
  EXPECT_THAT(Evaluate(Ladder(), R"({"min_precision": [90]})"), IsRefused("write 5% as 0.05"));
}

TEST_F(Cutoffs, EachSegmentGetsTheGivenThresholds) {
  const auto result = Evaluate(Ladder(), R"({"threshold": [181], "by": "half"})");
  EXPECT_DOUBLE_EQ(result->segments(0).cutoffs(0).sensitivity().value(), 0.68);
  EXPECT_DOUBLE_EQ(result->segments(1).cutoffs(0).sensitivity().value(), 0.7);
}

// Of 100 segments with one flagged row each, one has a positive. Its precision may well be 0.01.
TEST_F(Cutoffs, SegmentsWithOneClassShareThePrecisionsDelta) {
  const std::string table = TableOfLines("label,score,branch", 200, [](int row) {
    return fmt::format("{:d},{},{}", row == 1, row % 2, row / 2);
  });
  const auto result = Evaluate(table, R"({"threshold": [1], "by": "branch"})");
  EXPECT_NEAR(result->segments(0).cutoffs(0).precision().lower(), 0.025 / 100, 1e-9);
}

TEST_F(Cutoffs, NeitherASegmentsPrevalenceNorAPlaceInABinIsGuessed) {
  const auto result =
      Evaluate(Ladder(), R"({"threshold": [181], "by": "half", "prevalence": 0.1})");
  EXPECT_TRUE(result->segments(0).cutoffs(0).has_sensitivity());
  EXPECT_FALSE(result->segments(0).cutoffs(0).has_precision());
  EXPECT_THAT(Evaluate(Ladder(), R"({"threshold": [181], "binned": true})"), IsRefused("`binned`"));
}

TEST_F(Cutoffs, TheGainsTableFlagsATenthAtATime) {
  const auto result = Evaluate(Ladder(), R"({"gains": true, "curve": true})");
  ASSERT_EQ(result->gains_size(), 9);
  EXPECT_DOUBLE_EQ(result->gains(0).sensitivity().value(), 0.3);
  EXPECT_DOUBLE_EQ(result->gains(2).sensitivity().value(), 0.7);
  EXPECT_EQ(result->precision_recall().points(0).recall(), 0);
}

}  // namespace
}  // namespace rankbound::server
