#include <cmath>
#include <numeric>
#include <set>

#include "core/base/distributions.h"
#include "core/base/logarithms.h"
#include "core/certify/pac_bayes.h"
#include "core/certify/pairs.h"
#include "core/certify/rademacher.h"
#include "core/metric/rank_statistic.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

// A linear ranker with the rows it is certified on.
struct LinearCase {
  LinearCase(const Examples& examples, const std::vector<double>& weights) : x(examples) {
    Work work;
    const KernelRanker ranker{.coefficients = weights};
    scores = ScoreFeatures(ranker, x.view().x, work).value();
    ranked = {.rows = x.view(), .scores = scores, .geometry = *GeometryOf(ranker, work)};
  }

  RawFeatures x;
  std::vector<double> scores;
  RankedRows ranked;
};

std::array<AucBound, 2> MarginBoundsOf(const LinearCase& sample, const MarginOptions& options) {
  Work work;
  return MarginBounds(sample.ranked, options, FivePercent(), work).value();
}

TEST(MarginBoundTest, MatchesTermsWorkedOutSeparately) {
  const LinearCase sample(SevenPoints(), {0.6, 0.8});
  const auto [theorem, equation] = MarginBoundsOf(sample, {.norm_bound = 1});
  EXPECT_NEAR(TermOf(theorem, "empirical_loss"), 0.3166666667, 1e-10);
  EXPECT_NEAR(TermOf(theorem, "pair_distance_sum"), 41.75, 1e-10);
  EXPECT_NEAR(TermOf(theorem, "complexity"), 4.0294058012, 1e-10);
  EXPECT_NEAR(TermOf(theorem, "confidence"), 5.1863358311, 1e-10);
  EXPECT_NEAR(TermOf(equation, "complexity"), 9.6609178308, 1e-10);
  EXPECT_EQ(theorem.auc_lower_bound, 0);
  const AucBound hinge = MarginBoundsOf(sample, {.loss = MarginLoss::kHinge, .norm_bound = 1})[0];
  EXPECT_NEAR(TermOf(hinge, "empirical_loss"), 0.4166666667, 1e-10);
}

TEST(MarginBoundTest, AMarginActsAsDividingTheRankerAndItsNormBound) {
  const auto wide =
      MarginBoundsOf(LinearCase(SevenPoints(), {0.6, 0.8}), {.margin = 2, .norm_bound = 3});
  const auto unit = MarginBoundsOf(LinearCase(SevenPoints(), {0.3, 0.4}), {.norm_bound = 1.5});
  EXPECT_NEAR(TermOf(wide[0], "error_bound"), TermOf(unit[0], "error_bound"), 1e-12);
  Work work;
  EXPECT_THAT(MarginBounds(LinearCase(SevenPoints(), {3, 4}).ranked, {.norm_bound = 4},
                           FivePercent(), work),
              IsRefused("norm is 5"));
}

TEST(MarginBoundTest, WithoutANormBoundDeltaPaysForTheGridAndTheScaleDoesNotMatter) {
  Random random(1);
  const Examples examples = LocationModel{2, 2}.Draw(3000, 4000, random);
  LinearCase sample(examples, {1, 1});
  sample.ranked.choices = 3;
  const AucBound bound = MarginBoundsOf(sample, {})[0];
  EXPECT_NEAR(TermOf(bound, "confidence"), 5 * std::sqrt(7000 * std::log(2 * 96 / 0.05) / 24e6),
              1e-12);
  LinearCase scaled(examples, {1e-9, 1e-9});
  scaled.ranked.choices = 3;
  EXPECT_NEAR(MarginBoundsOf(scaled, {})[0].auc_lower_bound, bound.auc_lower_bound, 1e-9);
  EXPECT_GT(bound.auc_lower_bound, 0.45);
}

TEST(MarginBoundTest, ThePairDistanceSumIsExactOrAnUpperBound) {
  Random random(2);
  Work work;
  for (const Kernel& kernel :
       {Kernel{KernelKind::kRbf, 0.4}, Kernel{KernelKind::kPolynomial, 0.5, 3}}) {
    const RawFeatures few(Rings(12, random));
    double sum = 0;
    for (int pair = 0; pair < 144; ++pair) {
      sum += std::pow(
          kernel.Distance(few.view().x.row(pair / 12), few.view().x.row(12 + pair % 12)), 2);
    }
    EXPECT_NEAR(*PairDistanceSum(few.view(), kernel, work), sum, 1e-9 * sum);

    const RawFeatures many(Rings(5000, random));
    const auto distances =
        PairDistances(many.view().x, kernel, PairsOf(many.view(), 20'000, random), work).value();
    const double estimate = 25e6 * Dot<double, double>(distances, distances) / 20'000;
    EXPECT_GT(*PairDistanceSum(many.view(), kernel, work), estimate);
    EXPECT_LT(*PairDistanceSum(many.view(), kernel, work), 2 * estimate);
  }
}

TEST(PacBayesTest, MatchesAGibbsRiskWorkedOutSeparately) {
  const LinearCase sample(SevenPoints(), {0.6, 0.8});
  Work work;
  const auto margins =
      NormalisedMargins(sample.ranked, PairsOf(sample.ranked.rows, 12, Random(0)), work).value();
  EXPECT_NEAR(GibbsRisk(margins, {.posterior_length = 2, .margin = 0.5}), 0.3336404861, 1e-10);
}

TEST(PacBayesTest, TheBoundFollowsFromItsTermsByADirectSum) {
  Random random(3);
  const Examples examples = LocationModel{2, 2}.Draw(150, 200, random);
  Model model = LinearModel({3, 4});
  std::get<KernelRanker>(model.ranker).prior = {4.5, 5.5};
  Work work;
  const AucBound bound =
      Certify(model, examples, nullptr, {.basis = Basis::kFixedKernel, .choices = 5}, work)->bound;
  const double mu = TermOf(bound, "posterior_length");
  const double gamma = TermOf(bound, "margin");
  const double length = TermOf(bound, "prior_length") / std::hypot(4.5, 5.5);
  ASSERT_GT(length, 0);
  double risk = 0;
  for (int pair = 0; pair < 30'000; ++pair) {
    const auto gap = [&](int column) {
      const std::vector<double>& cells = examples.columns[column].numbers;
      return cells[pair / 200] - cells[150 + pair % 200];
    };
    risk +=
        NormalCdf(gamma - mu * (0.6 * gap(0) + 0.8 * gap(1)) / std::hypot(gap(0), gap(1))) / 3e4;
  }
  const double divergence =
      (std::pow(0.6 * mu - 4.5 * length, 2) + std::pow(0.8 * mu - 5.5 * length, 2)) / 2;
  const double radius = (divergence + std::log(2 * std::sqrt(150) * 5 * 6 * 12 / 0.05)) / 150;
  EXPECT_NEAR(bound.auc_lower_bound, 1 - KlUpperInverse(risk, radius) / NormalCdf(gamma), 1e-6);
}

TEST(PacBayesTest, ManyPairsCostNoShareOfDeltaAndGiveAboutTheRiskOfAll) {
  Random random(4);
  const LinearCase sample(LocationModel{2, 1.5}.Draw(1100, 1000, random), {1, 1});
  Work work;
  const AucBound bound = PacBayesBound(sample.ranked, FivePercent(), 1, work).value();
  ASSERT_EQ(bound.delta_spent.size(), 1);
  EXPECT_EQ(TermOf(bound, "pairs_used"), 262'000);
  EXPECT_THAT(bound.guarantee.assumption_ids, testing::Contains("neutral-row-order"));
  const auto margins =
      NormalisedMargins(sample.ranked, PairsOf(sample.ranked.rows, 1 << 21, random), work).value();
  const double exact = GibbsRisk(margins, {.posterior_length = TermOf(bound, "posterior_length"),
                                           .margin = TermOf(bound, "margin")});
  EXPECT_NEAR(TermOf(bound, "empirical_gibbs_risk"), exact, 0.001);
}

// The proof needs just this: the pairs fall into groups in which no row comes twice, and each group
// has every row of the rarer class.
TEST(MatchedPairsTest, MakeUpWholeMatchings) {
  for (const auto& [n, m, limit] :
       {std::tuple<size_t, size_t, size_t>{7, 7, 30}, {5, 12, 42}, {12, 5, 42}, {9, 20, 3}}) {
    const LabelledView rows{{nullptr, n + m, 0}, n};
    const std::vector<RowPair> pairs = MatchedPairsOf(rows, limit, Random(1));
    const size_t rarer = std::min(n, m);
    ASSERT_EQ(pairs.size(), std::max(rarer, limit / rarer * rarer));
    for (size_t start = 0; start < pairs.size(); start += rarer) {
      std::set<uint32_t> seen;
      for (const auto [positive, negative] : std::span(pairs).subspan(start, rarer)) {
        EXPECT_TRUE(positive < n && n <= negative && negative < n + m);
        seen.insert({positive, negative});
      }
      EXPECT_EQ(seen.size(), 2 * rarer);
    }
  }
}

// Massart's bound from each scorer's pairs, for scorers of the seven points.
double DirectMassartBound(const Points& scorers) {
  double best = HUGE_VAL;
  for (double t = 1; t < 100; t *= 1.01) {
    double sum = 0;
    for (const std::vector<double>& score : scorers) {
      std::vector<double> entries(7);
      for (int i = 0; i < 3; ++i) {
        for (int j = 3; j < 7; ++j) {
          const double centred = ((score[i] < score[j]) - (score[i] > score[j])) / 2.0 / 12;
          entries[i] += centred;
          entries[j] += centred;
        }
      }
      sum += std::exp(t * t *
                      std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.0) / 2);
    }
    best = std::min(best, 2 * std::log(sum) / t);
  }
  return best;
}

// Equation 4 over all 2^7 signs, for scorers of the seven points.
double ExactRademacherAverage(const Points& scorers) {
  double average = 0;
  for (int signs = 0; signs < 128; ++signs) {
    const auto sign = [&](int row) { return (signs >> row & 1) * 2 - 1; };
    double largest = -HUGE_VAL;
    for (const std::vector<double>& score : scorers) {
      double sum = 0;
      for (int i = 0; i < 3; ++i) {
        for (int j = 3; j < 7; ++j) {
          sum += (sign(i) + sign(j)) / 2.0 * ((score[i] < score[j]) + (score[i] == score[j]) / 2.0);
        }
      }
      largest = std::max(largest, sum / 12);
    }
    average += 4 * largest / 128;
  }
  return average;
}

TEST(RademacherTest, BoundsEquation4AsListingEverySignAndScorerGivesIt) {
  const Examples examples = SevenPoints();
  Points columns;
  Points stumps;
  for (const Column& column : examples.columns) {
    columns.push_back(column.numbers);
    for (const double threshold : std::set(column.numbers.begin(), column.numbers.end())) {
      for (const bool rising : {true, false}) {
        std::vector<double>& stump = stumps.emplace_back();
        for (const double cell : column.numbers) stump.push_back((cell > threshold) == rising);
      }
    }
  }
  for (const auto scorers : {ScorerClass::kColumns, ScorerClass::kStumps}) {
    Work work;
    const Points& members = scorers == ScorerClass::kStumps ? stumps : columns;
    const double average = TermOf(RademacherBound(examples, scorers, FivePercent(), {}, work)->best,
                                  "rademacher_average");
    EXPECT_GT(average, ExactRademacherAverage(members));
    EXPECT_NEAR(average, DirectMassartBound(members) + 0.002, 0.0021);
  }
  Work work;
  const ClassBound bound =
      *RademacherBound(examples, ScorerClass::kStumps, FivePercent(), {}, work);
  EXPECT_EQ(bound.members[0].column, "x0");
  EXPECT_EQ(bound.members[0].threshold, 0);
  EXPECT_DOUBLE_EQ(bound.members[0].auc, 0.875);
  EXPECT_NEAR(TermOf(bound.best, "confidence"), 5 * std::sqrt(7 * std::log(2 / 0.05) / 24), 1e-12);
  EXPECT_EQ(
      TermOf(bound.best, "error_bound"),
      TermOf(
          RademacherBound(examples, ScorerClass::kStumps, FivePercent(), {.seed = 2}, work)->best,
          "error_bound"));
  EXPECT_DOUBLE_EQ(
      RademacherBound(examples, ScorerClass::kColumns, FivePercent(), {}, work)->members[0].auc,
      10.5 / 12);
}

TEST(RankCriterionTest, TheBoundFromTheAucIsBelowEveryCurveOfThatArea) {
  for (const char* spec : {"mww", "polynomial:3", "best:0.8", "table:0,0.9,1"}) {
    const Phi phi = *Phi::Parse(spec);
    const double bound = RankCriterionFromAuc(0.95, 0.3, phi);
    double least = HUGE_VAL;
    for (double fpr = 0.05; fpr <= 1; fpr += 0.01) {
      const double tpr = std::max(0.0, 1 - 0.05 / fpr);
      least = std::min(
          least,
          RankStatisticOfCurve(RocCurve{{0, 0}, {0, tpr}, {fpr, tpr}, {fpr, 1}, {1, 1}}, 0.3, phi));
    }
    EXPECT_LE(bound, least + 1e-9) << spec;
    EXPECT_GT(bound, least - 0.25) << spec;
  }
}

TEST(RankCriterionTest, TheVcBandAndCorollary7MatchTheirFormulas) {
  Work work;
  const auto sample = *ScoreSample::FromCounts(std::vector{1.0, 0.0}, std::vector<uint8_t>{1, 0},
                                               std::vector{1e5, 3e5}, work);
  const UniformRankBound bound = *VcBandBound(sample, Phi(), 9, 2, FivePercent());
  const auto slack = [](double rows) {
    return std::sqrt(8 * (10 * std::log(2 * std::numbers::e * rows / 10) + std::log(320)) / rows);
  };
  EXPECT_NEAR(bound.lower_bound, 0.125 + 0.75 * (1 - slack(1e5)) * (1 - slack(3e5)), 1e-3);
  EXPECT_NEAR(bound.excess_bound, 2 * (slack(1e5) + 3 * slack(3e5)), 1e-12);
  EXPECT_FALSE(VcBandBound(sample, Phi(), 100'000, 1, FivePercent()).has_value());

  EXPECT_NEAR(Corollary7With({1, 4, 2, 1}, 100, 300, FivePercent()).excess,
              4 * std::sqrt(std::log(80) / 100), 1e-12);
  EXPECT_FALSE(Corollary7With({1, 4, 2, 1}, 100, 300, FivePercent()).conditions_met);
  EXPECT_TRUE(Corollary7With({1, 4, 2, 200}, 100, 300, FivePercent()).conditions_met);
}

}  // namespace
}  // namespace rankbound
