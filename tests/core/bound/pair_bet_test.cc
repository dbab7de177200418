// The pair bet against a direct computation, which writes out the term of every pair of units.

#include <gtest/gtest.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/bound/pair_minimum.h"
#include "core/bound/share_bet.h"
#include "core/bound/stake_ladder.h"
#include "tests/support/enumeration.h"
#include "tests/support/helpers.h"
#include "tests/support/subject_rows.h"

namespace rankbound {
namespace {

using Numbers = std::vector<double>;

// Whole scores, so that many tie. With `is_even`, each subject has one positive and two negatives.
SubjectRows SomeSubjects(int subjects, bool is_even, uint64_t seed) {
  Random random(seed);
  SubjectRows rows;
  for (int subject = 0; subject < subjects; ++subject) {
    Numbers positives(is_even ? 1 : random.Below(3));
    Numbers negatives(is_even ? 2 : positives.empty() + random.Below(subject == 0 ? 40 : 4));
    for (double& score : positives) score = std::round(2 * random.Normal() + 3);
    for (double& score : negatives) score = std::round(2 * random.Normal());
    rows.AddSubject(positives, negatives);
  }
  return rows;
}

// Entry (s, t) adds up the outcomes of s's positives against t's negatives, over all pairs.
Eigen::MatrixXd OutcomesByUnit(const SubjectRows& rows) {
  const auto units = static_cast<Eigen::Index>(rows.ids.back() + 1);
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(units, units);
  double pairs = 0;
  for (size_t i = 0; i < rows.ids.size(); ++i) {
    for (size_t j = 0; j < rows.ids.size(); ++j) {
      if (!rows.labels[i] || rows.labels[j]) continue;
      double outcome = PairOutcome(rows.scores[i], rows.scores[j]);
      if (!rows.other_scores.empty())
        outcome = (outcome + PairOutcome(rows.other_scores[j], rows.other_scores[i])) / 2;
      sums(static_cast<int>(rows.ids[i]), static_cast<int>(rows.ids[j])) += outcome;
      ++pairs;
    }
  }
  return sums / pairs;
}

Eigen::MatrixXd BetweenUnits(const Eigen::MatrixXd& outcomes) {
  Eigen::MatrixXd both_ways = outcomes + outcomes.transpose();
  both_ways.diagonal().setZero();
  return both_ways;
}

// By the best weight of one unit at a time.
double DirectMinimum(const Eigen::MatrixXd& pairs, const Eigen::VectorXd& singles) {
  Eigen::VectorXd v = Eigen::VectorXd::Ones(singles.size());
  for (int sweep = 0; sweep < 300; ++sweep) {
    for (Eigen::Index s = 0; s < v.size(); ++s) v[s] = 1 / (pairs.col(s).dot(v) + singles[s]);
  }
  return v.dot(pairs * v) / 2 + singles.dot(v) - v.array().log().sum();
}

PairTerms TermsOf(const SubjectRows& rows) {
  const Numbers masses(rows.ids.size(), 1);
  const std::vector<uint32_t> units(rows.ids.begin(), rows.ids.end());
  return {{rows.labels, masses, units, rows.ids.back() + 1}, rows.scores, rows.other_scores};
}

TEST(PairMinimumTest, NeverPassesTheMinimumFromAnyWeightsAndClosesInOnIt) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    SubjectRows rows = SomeSubjects(14, false, seed);
    if (seed % 2 == 1) {
      for (const double score : rows.scores)
        rows.other_scores.push_back(score + std::round(random.Normal()));
    }
    const PairTerms terms = TermsOf(rows);
    const PairTerms::Form form = {1 / (terms.positive().sum() * terms.negative().sum())};
    const Eigen::MatrixXd outcomes = OutcomesByUnit(rows);
    EXPECT_TRUE(terms.Own(form).matrix().isApprox(outcomes.diagonal()));

    const double stake = std::exp(4 * random.Uniform());
    const UnitValues singles = UnitValues::NullaryExpr(14, [&] { return 0.05 + random.Uniform(); });
    const double least = DirectMinimum(stake * BetweenUnits(outcomes), singles);
    PairMinimum search(terms, form,
                       UnitValues::NullaryExpr(14, [&] { return std::exp(random.Normal()); }));
    for (int step = 0; step < kMostPairSteps; ++step) {
      EXPECT_LE(search.Floor(stake, singles), least);
      EXPECT_GE(search.Ceiling(stake, singles), least - 1e-9);
      search.Step(stake, singles);
    }
    EXPECT_NEAR(search.Floor(stake, singles), least, kPairMinimumTolerance);
  }
}

// Follows docs/sample-bounds.md, for subjects of one size.
TEST(FixedSizesBetTest, EndsWhereTheWealthOfADirectComputationReachesItsGoal) {
  constexpr int kUnits = 60;
  const SubjectRows rows = SomeSubjects(kUnits, true, 1);
  const double lower = rows.Guaranteed({}, FivePercent(), Sides::kLower).lower;

  const auto edge = [](double cell) {
    return std::pow(std::sin(cell * std::numbers::pi / 128), 2);
  };
  const double cell = std::floor(std::asin(std::sqrt(lower)) * 128 / std::numbers::pi);
  const double g = (edge(cell) + edge(cell + 1)) / 2;
  const double reach = (2 - 1.0 / kUnits) / kUnits;
  const double variance = std::pow(4 * g * (1 - g), 1.25) / 12 * 2 / kUnits;
  const Eigen::MatrixXd outcomes = OutcomesByUnit(rows);
  double wealth = 0;
  for (const Rung& rung : kStakeLadder) {
    const double stake =
        std::min(rung.multiple * std::sqrt(2 * std::log(40) / variance), 0.95 / (g * reach));
    const double slack = 1 - stake * g * reach;
    const double least = DirectMinimum(stake * BetweenUnits(outcomes),
                                       (stake * outcomes.diagonal()).array() + slack);
    wealth += rung.share * std::exp(least - kUnits * slack - stake * lower);
  }
  EXPECT_GE(wealth, 20);
  EXPECT_LE(wealth, 20.2);
}

// Every subject has a positive row above a negative one, so each pair's term is the same.
TEST(PopulationBetTest, HasAClosedFormForSubjectsThatAreAllAlike) {
  SubjectRows rows;
  for (int subject = 0; subject < 40; ++subject) rows.AddSubject(Numbers{1}, Numbers{0});
  const Interval interval =
      rows.Guaranteed({.subjects_weigh_equally = true}, FivePercent(), Sides::kBoth);
  const double g = interval.lower;
  // So few subjects get one bet, whose ideal size is far above its cap.
  const double ideal = std::sqrt(8 * std::log(100) / 40 * 12 / std::pow(4 * g * (1 - g), 1.25));
  const double lambda = std::pow(std::pow(ideal, -4) + std::pow(g / 0.97, 4), -0.25);
  const double load = 0.98 * (1 + lambda * (1 - g) / 2);
  const double v = (std::sqrt(0.02 * 0.02 + 4 * load) - 0.02) / (2 * load);
  EXPECT_NEAR(40 * (load * v * v / 2 + 0.02 * v - std::log(v) - 0.51), std::log(40), 0.01);
  EXPECT_EQ(interval.upper, 1);
}

TEST(PairBetTest, IgnoresTheOrderOfRowsAndTheThreadsAndMirrorsWithTheScores) {
  for (const WeightingOptions& options :
       {WeightingOptions{}, WeightingOptions{.subjects_weigh_equally = true}}) {
    SubjectRows rows = SomeSubjects(300, false, 2);
    const auto interval = [&] { return rows.Guaranteed(options, FivePercent(), Sides::kBoth); };
    const Interval plain = interval();
    EXPECT_LT(plain.width(), 0.2);
    SetThreadCount(1);
    EXPECT_EQ(interval().lower, plain.lower);
    SetThreadCount(0);
    std::reverse(rows.scores.begin(), rows.scores.end());
    std::reverse(rows.labels.begin(), rows.labels.end());
    std::reverse(rows.ids.begin(), rows.ids.end());
    EXPECT_NEAR(interval().lower, plain.lower, 1e-7);
    for (double& score : rows.scores) score = -score;
    EXPECT_NEAR(interval().lower, 1 - plain.upper, 1e-7);
  }
}

TEST(PairBetTest, SaysNextToNothingOfOneSubject) {
  SubjectRows rows;
  rows.AddSubject(Numbers{1}, Numbers{0});
  EXPECT_EQ(rows.Guaranteed({.subjects_weigh_equally = true}, FivePercent(), Sides::kBoth).width(),
            1);
  // It could be the one subject in 40 whose rows are in order.
  EXPECT_LE(rows.Guaranteed({}, FivePercent(), Sides::kBoth).lower, 0.025);
}

TEST(ShareBetTest, IsAProductOverTheUnits) {
  constexpr double kShare = 0.6;
  Numbers parts(100, 2);
  std::fill_n(parts.begin(), 20, 1);
  double wealth = 0;
  for (const Rung& rung : kStakeLadder) {
    const double stake = std::min(
        rung.multiple * std::sqrt(2 * std::log(40) / 100 / (kShare * (1 - kShare))), 0.95 / kShare);
    wealth += rung.share * std::pow(1 + stake * (1 - kShare), 80) *
              std::pow(1 + stake * (0.5 - kShare), 20);
  }
  EXPECT_NEAR(ShareBet(parts, Numbers(100, 2)).Evidence(kShare, FivePercent()),
              std::log(wealth * 0.05), 1e-9);
}

TEST(ShareBetTest, HasLessEvidenceAgainstEachLargerShare) {
  Random random(3);
  for (int sample = 0; sample < 30; ++sample) {
    Numbers parts;
    Numbers wholes;
    for (int unit = 0; unit < 2 + 5 * sample; ++unit) {
      wholes.push_back(std::ceil(std::exp(2 * random.Normal())));
      parts.push_back(std::round(wholes.back() * std::pow(random.Uniform(), 0.3)));
    }
    const ShareBet bet(parts, wholes);
    for (double share = 0.002; share < 0.99; share += 0.002) {
      if (bet.Evidence(share + 0.002, FivePercent()) >= 0) {
        EXPECT_GE(bet.Evidence(share, FivePercent()), 0) << sample << " " << share;
      }
    }
  }
}

}  // namespace
}  // namespace rankbound
