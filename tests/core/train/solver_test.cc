#include <cmath>

#include "core/model/scoring.h"
#include "core/train/kernel_features.h"
#include "core/train/pair_loss.h"
#include "core/train/rank_ascent.h"
#include "core/train/rankboost.h"
#include "core/train/svm.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

double LossOfMargin(double margin, double rounding) {
  const double slack = std::max(0.0, 1 - margin);
  if (rounding == 0) return slack * slack;
  return slack < rounding ? slack * slack / (2 * rounding) : slack - rounding / 2;
}

double LossOverAllPairs(const std::vector<double>& scores, size_t positives, double rounding) {
  double sum = 0;
  for (size_t i = 0; i < positives; ++i) {
    for (size_t j = positives; j < scores.size(); ++j) {
      sum += LossOfMargin(scores[i] - scores[j], rounding);
    }
  }
  return sum / positives / (scores.size() - positives);
}

TEST(PairLossTest, ValueAndSlopesMatchTheSumOverAllPairs) {
  Random random(1);
  std::vector<float> scores(60);
  for (float& score : scores) score = 100 + std::round(8 * random.Normal()) / 7;
  for (const double rounding : {0.0, 0.3, 1.0}) {
    PairLoss loss(60, 25);
    std::vector<double> moved(scores.begin(), scores.end());
    const double direct = LossOverAllPairs(moved, 25, rounding);
    EXPECT_NEAR(loss.Evaluate(scores, rounding), direct, 1e-12);
    for (size_t row = 0; row < 60; ++row) {
      moved[row] += 1e-6;
      EXPECT_NEAR(loss.slopes()[row], (LossOverAllPairs(moved, 25, rounding) - direct) / 1e-6,
                  1e-6);
      moved[row] = scores[row];
    }
  }
  scores[40] = NAN;
  EXPECT_EQ(PairLoss(60, 25).Evaluate(scores, 0), HUGE_VAL);
}

TEST(SvmTest, NoNearbyPointHasALowerObjective) {
  Random random(2);
  const RawFeatures x(LocationModel{4, 0.8, 0.7}.Draw(30, 50, random));
  for (const SvmLoss loss : {SvmLoss::kSquaredHinge, SvmLoss::kHinge}) {
    const auto objective = [&](const Vector& weights) {
      std::vector<double> scores;
      for (size_t row = 0; row < 80; ++row)
        scores.push_back(Dot(x.view().x.row(row), AsSpan(weights)));
      return 0.01 * weights.squaredNorm() / 2 +
             LossOverAllPairs(scores, 30, loss == SvmLoss::kHinge ? 0.01 : 0);
    };
    Work work;
    const WeightFit fit = FitSvm(x.view(), {loss, 0.01}, {}, work).value();
    EXPECT_TRUE(fit.converged);
    EXPECT_NEAR(fit.objective, objective(fit.weights), 1e-6);
    for (int trial = 0; trial < 40; ++trial) {
      Vector near = fit.weights;
      for (double& weight : near) weight += 0.01 * random.Normal();
      EXPECT_GT(objective(near), fit.objective * (1 - 1e-4));
    }
  }
}

TEST(KernelFeaturesTest, WithEveryRowALandmarkTheyReproduceTheKernel) {
  Random random(3);
  const Examples examples = Rings(15, random);
  const RawFeatures x(examples);
  const Kernel kernel{KernelKind::kRbf, 0.7};
  Work work;
  const auto features =
      KernelFeatures::Create(kernel, RawFeatures(examples).matrix, FirstRows(30, 0).rows, work)
          .value();
  const FeatureView z = features.view();
  Vector weights = Vector::Zero(30);
  for (size_t i = 0; i < 30; ++i) {
    weights[i] = z.row(4)[i] - z.row(20)[i];
    EXPECT_NEAR(Dot(z.row(i), z.row(7)), kernel.Value(x.view().x.row(i), x.view().x.row(7)), 1e-4);
  }
  const KernelRanker ranker = features.RankerOf(weights);
  EXPECT_NEAR(GeometryOf(ranker, work)->norm, weights.norm(), 1e-4);
  EXPECT_NEAR(ScoreFeatures(ranker, x.view().x, work)->at(3), Dot(z.row(3), AsSpan(weights)), 1e-4);
  EXPECT_LT((features.WeightsOf(ranker.coefficients) - weights).norm(), 1e-9);
}

TEST(RankAscentTest, AFixedStepTakesEveryStepAndClimbs) {
  Random random(4);
  const RawFeatures x(LocationModel{6, 0.5, 0.8}.Draw(60, 60, random));
  Work work;
  const WeightFit one = FitRankAscent(x.view(), {.steps = 1, .step_size = 0.1}, work).value();
  const WeightFit many = FitRankAscent(x.view(), {.steps = 200, .step_size = 0.1}, work).value();
  const WeightFit adaptive = FitRankAscent(x.view(), {}, work).value();
  EXPECT_EQ(many.iterations, 200);
  EXPECT_FALSE(one.converged);
  EXPECT_TRUE(adaptive.converged);
  EXPECT_GT(many.objective, one.objective + 1e-3);
  EXPECT_GT(adaptive.objective, many.objective - 1e-4);
}

TEST(RankAscentTest, LeavesThePoorDirectionOfTheMeansForTheBestOne) {
  Random random(6);
  Points classes[2];
  for (int row = 0; row < 2000; ++row) {
    const double shared = 3 * random.Normal();
    classes[row % 2].push_back({shared + 0.5 * random.Normal() - row % 2, shared});
  }
  const RawFeatures x(ExamplesOf(classes[0], classes[1]));
  for (const char* spec : {"mww", "polynomial:3", "best:0.8", "table:0,0.2,1"}) {
    Work work;
    const Vector weights = FitRankAscent(x.view(), {.phi = *Phi::Parse(spec)}, work)->weights;
    EXPECT_GT(weights[0], 0) << spec;
    EXPECT_NEAR(weights[1] / weights[0], -1, 0.03) << spec;
  }
}

TEST(RankBoostTest, ItsLossIsTheMeanOverAllPairsAndFallsEveryRound) {
  Random random(5);
  const Examples examples = Rings(50, random);
  const RawFeatures raw(examples);
  const Model columns = LinearModel({0, 0});
  Work work;
  const RowSet rows = FirstRows(100, 50);
  const auto x = BinnedFeatures::Create(*FeatureReader::Create(columns.features, examples.columns),
                                        rows.rows, work)
                     .value();
  for (const int depth : {1, 3}) {
    const auto learner = RankBoost::Create(x, rows, {depth, 0.5}, work).value();
    std::vector<double> scores(100);
    double before = 1;
    for (int round = 0; round < 20; ++round) {
      const Tree tree = learner->NextTree();
      EXPECT_LT(tree.nodes.size(), 2u << depth);
      for (size_t row = 0; row < 100; ++row) scores[row] += tree.Value(raw.view().x.row(row));
      double loss = 0;
      for (int pair = 0; pair < 2500; ++pair) {
        loss += std::exp(scores[50 + pair % 50] - scores[pair / 50]) / 2500;
      }
      EXPECT_NEAR(learner->loss(), loss, 1e-5 * loss);
      EXPECT_LT(loss, before);
      before = loss;
    }
  }
}

}  // namespace
}  // namespace rankbound
