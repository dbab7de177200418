#include "core/model/model.h"

#include <cmath>

#include "core/model/preprocessing.h"
#include "core/model/scoring.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

using ::testing::ElementsAre;

std::vector<float> FittedCells(const Column& fitted, const Column& read, Scaling scaling) {
  Work work;
  const auto features =
      FitFeatures({&fitted, 1}, FirstRows(fitted.size(), 0).rows, scaling, work).value();
  const auto x = ReadFeatures(features, {&read, 1}, FirstRows(read.size(), 0).rows, work).value();
  return {x.view().data, x.view().data + x.view().rows * x.view().width};
}

Model RandomKernelModel(const Kernel& kernel, int width, int landmarks) {
  Random random(1);
  Model model = LinearModel(std::vector<double>(width));
  KernelRanker ranker{.kernel = kernel};
  for (int cell = 0; cell < width * landmarks; ++cell) ranker.landmarks.push_back(random.Normal());
  for (int row = 0; row < landmarks; ++row) ranker.coefficients.push_back(random.Normal());
  model.ranker = ranker;
  return model;
}

TEST(PreprocessingTest, StandardisesFillsAndMarksMissingCells) {
  EXPECT_THAT(FittedCells(NumberColumn("a", {1, 1, 3, 3, NAN}),
                          NumberColumn("a", {4, NAN, HUGE_VAL}), Scaling::kStandard),
              ElementsAre(2, 0, -1, 1, 8, 0));
}

TEST(PreprocessingTest, MatchesCategoriesByTextAndIgnoresUnseenAndIdLikeOnes) {
  EXPECT_THAT(FittedCells(TextColumn("a", {"x", "y", "y", "x", "y", "one", "two", "three"}),
                          TextColumn("a", {"new", "x", "", "y"}), Scaling::kStandard),
              ElementsAre(0, 0, 0, 1, 0, 0, 1, 0));
}

TEST(PreprocessingTest, ExtremeAndNearlyConstantColumnsGiveFiniteFeatures) {
  const Column extremes = NumberColumn("a", {1e308, -1e308, 5e-324, 0, HUGE_VAL, NAN});
  for (const auto scaling : {Scaling::kStandard, Scaling::kLog, Scaling::kNone, Scaling::kRobust}) {
    for (const Column& fitted :
         {extremes, NumberColumn("a", {7, 7, HUGE_VAL}), NumberColumn("a", {0, 5e-324})}) {
      for (const float cell : FittedCells(fitted, extremes, scaling)) {
        EXPECT_LE(std::abs(cell), 1.0001 * kLargestFeature);
      }
    }
  }
}

TEST(PreprocessingTest, AColumnThatOnlyOtherRowsFillGivesNoFeature) {
  const std::vector<Column> columns = {
      NumberColumn("zero", {0, 0, 1}), NumberColumn("minus", {-1, -1, 1}),
      NumberColumn("absent", {NAN, NAN, 1}), TextColumn("no", {"no", "no", "yes"}),
      NumberColumn("token", {1, NAN, 5})};
  Work work;
  const std::vector<Feature> features =
      *FitFeatures(columns, std::vector<uint32_t>{0, 1}, Scaling::kStandard, work);
  ASSERT_EQ(features.size(), 1);
  EXPECT_EQ(features[0].column, "token");
  EXPECT_EQ(features[0].kind, FeatureKind::kMissing);
}

TEST(ScoringTest, KernelScoresAndNormsMatchTheDefinition) {
  Random random(2);
  const Examples examples = LocationModel{.dimension = 5}.Draw(11, 10, random);
  const RawFeatures x(examples);
  for (const Kernel& kernel :
       {Kernel{KernelKind::kRbf, 0.3}, Kernel{KernelKind::kPolynomial, 0.2, 3, 1.5}}) {
    const Model model = RandomKernelModel(kernel, 5, 19);
    const KernelRanker& ranker = *model.kernel_ranker();
    const auto direct = [&](std::span<const float> row) {
      double score = 0;
      for (size_t index = 0; index < 19; ++index) {
        double product = 0;
        double distance = 0;
        for (size_t cell = 0; cell < 5; ++cell) {
          const double other = ranker.landmarks[5 * index + cell];
          product += row[cell] * other;
          distance += std::pow(row[cell] - other, 2);
        }
        score += ranker.coefficients[index] * (kernel.kind == KernelKind::kRbf
                                                   ? std::exp(-0.3 * distance)
                                                   : std::pow(0.2 * product + 1.5, 3));
      }
      return score;
    };
    Work work;
    const auto scores = ScoreRows(model, examples.columns, FirstRows(21, 0).rows, work).value();
    for (size_t row = 0; row < 21; ++row)
      EXPECT_NEAR(scores[row], direct(x.view().x.row(row)), 1e-10);
    double square = 0;
    for (size_t row = 0; row < 19; ++row) {
      square += ranker.coefficients[row] * direct(ranker.landmark_rows().row(row));
    }
    EXPECT_NEAR(GeometryOf(ranker, work)->norm, std::sqrt(square), 1e-9);
  }
}

TEST(ScoringTest, EqualRowsTieExactlyWhereverTheyStand) {
  const Points same(1003, {0.1, 0.7, -1.3});
  const Examples examples = ExamplesOf(same, same);
  Work work;
  for (const Model& model :
       {LinearModel({0.3, 0.1, 7}), RandomKernelModel({KernelKind::kRbf, 0.3}, 3, 37)}) {
    const auto scores = ScoreRows(model, examples.columns, FirstRows(2006, 0).rows, work).value();
    EXPECT_THAT(scores, ::testing::Each(scores.front()));
  }
}

TEST(ScoringTest, NamesAColumnThatIsAbsentOrMistyped) {
  Work work;
  const std::vector<Column> columns = {TextColumn("x0", {"a"})};
  EXPECT_THAT(ScoreRows(LinearModel({1}), columns, {}, work), IsRefused("numbers"));
  EXPECT_THAT(ScoreRows(LinearModel({1}), {}, {}, work), IsRefused("\"x0\""));
}

TEST(CheckModelTest, RefusesWhatCouldCrashLoopOrOverflow) {
  const auto with_trees = [](std::vector<TreeNode> nodes) {
    Model model = LinearModel({1});
    model.ranker = TreeRanker{{Tree{std::move(nodes)}}};
    return CheckModel(model);
  };
  EXPECT_THAT(with_trees({{0, 0, 1, 2}, {}, {}}), IsOk());
  EXPECT_THAT(with_trees({}), IsRefused("no nodes"));
  EXPECT_THAT(with_trees({{0, 0, 1, 3}, {}, {}}), IsRefused("node 0"));
  EXPECT_THAT(with_trees({{0, 0, 1, 2}, {0, 0, 1, 2}, {}}), IsRefused("node 1"));
  EXPECT_THAT(with_trees({{1, 0, 1, 2}, {}, {}}), IsRefused("feature below 1"));
  EXPECT_THAT(CheckModel(LinearModel({})), IsRefused("0 features"));
  EXPECT_THAT(CheckModel(LinearModel({NAN})), IsRefused("coefficient"));
  EXPECT_THAT(CheckModel(RandomKernelModel({KernelKind::kRbf, -1}, 2, 2)), IsRefused("gamma"));
  EXPECT_THAT(CheckModel(RandomKernelModel({KernelKind::kPolynomial, 1, 2, -1}, 2, 2)),
              IsRefused("offset"));
  Model short_landmark = RandomKernelModel({KernelKind::kRbf}, 2, 2);
  std::get<KernelRanker>(short_landmark.ranker).landmarks.pop_back();
  EXPECT_THAT(CheckModel(short_landmark), IsRefused("landmark"));
}

TEST(ModelDigestTest, ChangesWithEveryPartOfTheModel) {
  const Model model = LinearModel({1, 2});
  std::vector<Model> changed(4, model);
  changed[0].features[0].column = "y";
  changed[1].features[1].fill = 1;
  std::get<KernelRanker>(changed[2].ranker).coefficients[1] = std::nextafter(2.0, 3.0);
  std::get<KernelRanker>(changed[3].ranker).prior = {0, 0};
  for (const Model& other : changed) EXPECT_NE(ModelDigest(other), ModelDigest(model));
}

}  // namespace
}  // namespace rankbound
