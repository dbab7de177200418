#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/model/scoring.h"
#include "core/model/sparse_scorer.h"
#include "core/train/pair_loss.h"
#include "core/train/svm.h"
#include "core/train/table_design.h"
#include "core/train/train.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

Trained TrainedOn(const Examples& examples, const Settings& settings) {
  Work work;
  return Train(examples, settings, {}, nullptr, work).value();
}

// The score rises with x0 only on the whole, and falls with x1.
Examples Wavy(int rows, Random& random) {
  Points classes[2];
  for (int row = 0; row < rows; ++row) {
    const std::vector<double> x = {random.Normal(), random.Normal(), random.Normal()};
    classes[x[0] + 2 * std::sin(4 * x[0]) - x[1] + x[2] + random.Normal() < 0].push_back(x);
  }
  return ExamplesOf(classes[0], classes[1]);
}

// How often a step up in one column lowers the score, over random rows.
int FallsAlong(const Model& model, size_t column) {
  Random random(9);
  Points rows;
  for (int pair = 0; pair < 2000; ++pair) {
    rows.push_back({random.Normal(), random.Normal(), random.Normal()});
    rows.push_back(rows.back());
    rows.back()[column] += random.Uniform();
  }
  Work work;
  const std::vector<double> scores =
      ScoreRows(model, ExamplesOf(rows, {}).columns, FirstRows(rows.size(), 0).rows, work).value();
  int falls = 0;
  for (size_t row = 0; row < rows.size(); row += 2) falls += scores[row + 1] < scores[row];
  return falls;
}

TEST(MonotoneTest, NoLearnerLetsTheScoreFallInAColumnThatMustRise) {
  Random random(1);
  const Examples examples = Wavy(1500, random);
  for (Settings settings : std::vector<Settings>{
           {.depth = 4, .rounds = 60}, {.regularization = 0.01}, {.steps = 30}, {}}) {
    EXPECT_GT(FallsAlong(TrainedOn(examples, settings).fitted.model, 1), 0);
    settings.monotone = {{"x0", true}, {"x1", true}};
    const auto result = TrainAndCertify(examples, settings).value();
    EXPECT_EQ(FallsAlong(result.trained.fitted.model, 0), 0);
    EXPECT_EQ(FallsAlong(result.trained.fitted.model, 1), 0);
    EXPECT_GT(result.certificate.auc, 0.72);
  }
}

TEST(MonotoneTest, TheSvmFindsTheBestWeightsOfTheAllowedSigns) {
  // With strong correlation, holding one weight at 0 changes the signs that the others want.
  Random random(2);
  const RawFeatures x(LocationModel{5, 0.3, 0.8}.Draw(80, 80, random));
  const std::vector<int8_t> signs = {1, -1, 1, 1, -1};
  Work work;
  const WeightFit fit = FitSvm(x.view(), {.signs = signs}, {}, work).value();
  double best = HUGE_VAL;
  for (unsigned kept = 1; kept < 32; ++kept) {
    std::vector<float> cells(x.view().x.data, x.view().x.data + 800);
    for (size_t cell = 0; cell < cells.size(); ++cell)
      cells[cell] *= static_cast<float>(kept >> cell % 5 & 1);
    const WeightFit free = FitSvm({{cells.data(), 160, 5}, 80}, {}, {}, work).value();
    bool is_allowed = true;
    for (int feature = 0; feature < 5; ++feature)
      is_allowed &= signs[feature] * free.weights[feature] >= 0;
    if (is_allowed) best = std::min(best, free.objective);
  }
  EXPECT_NEAR(fit.objective, best, 1e-4);
  for (int feature = 0; feature < 5; ++feature) EXPECT_GE(signs[feature] * fit.weights[feature], 0);
}

TEST(MonotoneTest, WhatCannotBeMonotoneIsRefused) {
  Random random(3);
  Examples examples = Wavy(40, random);
  examples.columns.push_back(TextColumn("kind", std::vector<std::string>(40, "a")));
  EXPECT_THAT(TrainAndCertify(examples, {.monotone = {{"kind"}}}), IsRefused("holds categories"));
  EXPECT_THAT(TrainAndCertify(examples, {.monotone = {{"x9"}}}),
              IsRefused("not among the feature"));
  EXPECT_THAT(TrainAndCertify(examples, {.monotone = {{"x0"}, {"x0", false}}}), IsRefused("twice"));
  EXPECT_THAT(TrainAndCertify(examples, {.kernel = KernelKind::kRbf, .monotone = {{"x0"}}}),
              IsRefused("linear or a boosted"));
}

TEST(WeightedFitTest, AWeightOfTwoCountsInTheLossAsTwoRowsDo) {
  const std::vector<double> weights = {2, 1, 1, 3};
  for (const double rounding : {0.0, 0.1}) {
    PairLoss weighted(4, 2, weights);
    PairLoss repeated(7, 3);
    EXPECT_NEAR(weighted.Evaluate(std::vector<float>{0.5, 1.5, 0.25, 1}, rounding),
                repeated.Evaluate(std::vector<float>{0.5, 0.5, 1.5, 0.25, 1, 1, 1}, rounding),
                1e-9);
    EXPECT_NEAR(weighted.slopes()[0], 2 * repeated.slopes()[0], 1e-6);
    EXPECT_NEAR(weighted.slopes()[3], 3 * repeated.slopes()[6], 1e-6);
  }
}

TEST(WeightedFitTest, TheHeavyRowsDecideWhichWayTheModelPoints) {
  Random random(4);
  Examples examples = LocationModel{1, 2}.Draw(600, 600, random);
  // In a third of the rows, which weigh ten times as much, the column points the other way.
  for (size_t row = 0; row < 1200; ++row) {
    examples.weights.push_back(row % 3 == 0 ? 10 : 1);
    if (row % 3 == 0) examples.columns[0].numbers[row] = 2 - examples.columns[0].numbers[row];
  }
  for (const Settings& settings : std::vector<Settings>{{.regularization = 0.01}, {.rounds = 20}}) {
    const CertificatePlan plan = {.weighting = {.max_weight = 10}};
    EXPECT_GT(TrainAndCertify(examples, settings, plan)->certificate.auc, 0.7);
  }
}

Examples Words(int rows, uint32_t spacing, Random& random) {
  Examples examples{.sparse = SparseRows()};
  for (int row = 0; row < rows; ++row) {
    std::vector<SparseEntry> cells;
    double logit = random.Normal();
    for (uint32_t word = random.Below(20); word < 60; word += 1 + random.Below(20)) {
      cells.push_back({word * spacing, 1 + static_cast<float>(random.Uniform())});
      logit += word % 2 == 0 ? 1 : -1;
    }
    examples.sparse->Add(cells);
    examples.is_positive.push_back(logit > 0);
  }
  return examples;
}

TEST(SparseFitTest, SparseRowsGiveTheWeightsThatTheirColumnsGive) {
  const Settings settings = {.scaling = Scaling::kNone, .regularization = 0.01};
  for (const uint32_t spacing : {1, 70'000'000}) {
    Random random(5);
    const Examples sparse = Words(3000, spacing, random);
    Examples dense{.is_positive = sparse.is_positive};
    for (int word = 0; word < 60; ++word)
      dense.columns.push_back(NumberColumn(std::to_string(word), std::vector<double>(3000)));
    for (size_t row = 0; row < 3000; ++row) {
      for (const auto [column, value] : sparse.sparse->row(row))
        dense.columns[column / spacing].numbers[row] = value;
    }
    const Model model = TrainedOn(sparse, settings).fitted.model;
    EXPECT_EQ(model.sparse_columns.back(), 59 * spacing);
    EXPECT_THAT(
        model.kernel_ranker()->coefficients,
        testing::Pointwise(testing::DoubleNear(0.005),
                           TrainedOn(dense, settings).fitted.model.kernel_ranker()->coefficients));
  }
}

TEST(TableDesignTest, ReadingInPlaceGivesTheFitThatAMatrixGives) {
  Random random(11);
  const Examples examples = LocationModel{3, 0.5, 0.5}.Draw(5000, 20'000, random);
  const Model model = LinearModel({0, 0, 0});
  const RowSet rows = FirstRows(25'000, 5000);
  Work work;
  const auto in_place =
      TableDesign(FeatureReader::Create(model.features, examples.columns).value(), rows.rows);
  const Vector weights = FitSvm(*in_place, 5000, {}, {}, work)->weights;
  EXPECT_LT((weights - FitSvm(RawFeatures(examples).view(), {}, {}, work)->weights).norm(), 1e-4);
}

void ExpectTheSameDescription(const Trained& a, const Trained& b) {
  EXPECT_EQ(ModelDigest(a.fitted.model), ModelDigest(b.fitted.model));
  EXPECT_EQ(a.calibration.slope, b.calibration.slope);
  EXPECT_EQ(a.calibration.intercept, b.calibration.intercept);
  ASSERT_EQ(a.importances.size(), b.importances.size());
  for (size_t index = 0; index < a.importances.size(); ++index)
    EXPECT_EQ(a.importances[index].mean_effect, b.importances[index].mean_effect);
}

TEST(HeldOutCellsTest, NeitherTheCalibrationNorTheImportancesReadThem) {
  Random random(6);
  const Examples examples = Wavy(300, random);
  Work work;
  const Split split = SplitRows(examples, CertificatePlan().split_options(), work).value();
  Examples spoilt = examples;
  for (const uint32_t row : split.holdout.rows) spoilt.columns[row % 3].numbers[row] = 1e3;
  for (const Settings& settings : std::vector<Settings>{{}, {.rounds = 10}, {.gamma = 1}}) {
    ExpectTheSameDescription(TrainedOn(examples, settings), TrainedOn(spoilt, settings));
  }
}

TEST(HeldOutCellsTest, NorDoesASparseModel) {
  Random random(7);
  const Examples examples = Words(500, 1, random);
  Work work;
  const Split split = SplitRows(examples, CertificatePlan().split_options(), work).value();
  const absl::flat_hash_set<uint32_t> held_out(split.holdout.rows.begin(),
                                               split.holdout.rows.end());
  Examples spoilt{.is_positive = examples.is_positive, .sparse = SparseRows()};
  for (uint32_t row = 0; row < 500; ++row) {
    const std::vector<SparseEntry> other = {{3, 100}, {1000 * row + 100, 1}};
    spoilt.sparse->Add(held_out.contains(row) ? other : examples.sparse->row(row));
  }
  ExpectTheSameDescription(TrainedOn(examples, {}), TrainedOn(spoilt, {}));
}

TEST(CalibrationTest, ProbabilitiesAreCloseToTheTruthEvenIfTheModelOverfits) {
  // For a shift of 0.5 in four coordinates and a fifth of positives, the log odds are known.
  const LocationModel population{4, 0.5};
  Random random(8);
  const Examples examples = population.Draw(400, 1600, random);
  const Examples fresh = population.Draw(1000, 4000, random);
  for (const auto& [settings, most_excess] :
       std::vector<std::pair<Settings, double>>{{{.kernel = KernelKind::kLinear}, 0.01},
                                                {{.kernel = KernelKind::kRbf}, 0.02},
                                                {{.depth = 6, .rounds = 200}, 0.07}}) {
    const Trained trained = TrainedOn(examples, settings);
    Work work;
    const std::vector<double> scores =
        ScoreExamples(trained.fitted.model, fresh, FirstRows(5000, 0).rows, work).value();
    double excess_loss = 0;
    double mean = 0;
    for (size_t row = 0; row < 5000; ++row) {
      double log_odds = std::log(0.25) - 0.5;
      for (const Column& column : fresh.columns) log_odds += 0.5 * column.numbers[row];
      const double truth = Calibration().Probability(log_odds);
      const double ours = trained.calibration.Probability(scores[row]);
      excess_loss +=
          std::log(fresh.is_positive[row] ? truth / ours : (1 - truth) / (1 - ours)) / 5000;
      mean += ours / 5000;
    }
    EXPECT_LT(excess_loss, most_excess);
    EXPECT_NEAR(mean, 0.2, 0.025);
  }
}

TEST(CalibrationTest, TheSlopeStaysFiniteAndAboveZero) {
  const Calibration separated = FitCalibration({{2, 3}}, {{0, 1}}, 0.5);
  EXPECT_NEAR(separated.Probability(1.5), 0.5, 1e-3);
  EXPECT_LT(separated.Probability(3), 0.95);
  EXPECT_GT(FitCalibration({{0, 1}}, {{2, 3}}, 0.5).slope, 0);
  EXPECT_NEAR(FitCalibration({{1, 1}}, {{1, 1}}, 0.5).Probability(1), 0.5, 1e-3);
}

TEST(ContestTest, FamiliesThatLoseToTheLinearModelAreTriedOnce) {
  Random random(10);
  const Trained trained = TrainedOn(LocationModel{20, 0.3, 0.7}.Draw(1000, 1000, random), {});
  EXPECT_EQ(trained.fitted.settings.kernel, KernelKind::kLinear);
  EXPECT_EQ(trained.trials.size(), 4);
}

}  // namespace

}  // namespace rankbound
