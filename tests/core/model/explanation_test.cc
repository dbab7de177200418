#include "core/model/explanation.h"

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/model/scoring.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

Model MixedModel(std::variant<KernelRanker, TreeRanker> ranker) {
  return {{{.column = "age", .fill = 40, .center = 30, .scale = 10},
           {.column = "plan", .kind = FeatureKind::kCategory, .category = "basic"},
           {.column = "age", .kind = FeatureKind::kMissing},
           {.column = "plan", .kind = FeatureKind::kCategory, .category = "gold"}},
          std::move(ranker)};
}

TEST(ExplanationTest, AnEffectIsTheScoreLessThatWithATypicalCell) {
  const std::vector<float> landmarks = {1, 0, 0, 1, -1, 1, 1, 0};
  // They fill several vectors, and some are left. A small gamma takes the series, and a large one
  // not.
  KernelRanker many{{KernelKind::kRbf, 0.01}};
  for (int index = 0; index < 83 * 4; ++index) many.landmarks.push_back(std::sin(index));
  for (int index = 0; index < 83; ++index) many.coefficients.push_back(std::cos(index));
  const auto with_gamma = [&many](double gamma) {
    many.kernel.gamma = gamma;
    return MixedModel(many);
  };
  const Tree tree = {{{0, 1.5, 1, 2},
                      {3, 0.5, 3, 4},
                      {0, 2.5, 5, 6},
                      {.value = 1},
                      {.value = 2},
                      {.value = 4},
                      {.value = 8}}};
  const std::vector<Column> columns = {NumberColumn("age", {60, NAN, 10}),
                                       TextColumn("plan", {"gold", "gold", "other"})};
  const std::vector<std::vector<Column>> with_typical = {
      {NumberColumn("age", {40, 40, 40}), columns[1]},
      {columns[0], TextColumn("plan", {"basic", "basic", "basic"})}};
  const std::vector<uint32_t> rows = {0, 1, 2};
  for (const Model& model :
       {MixedModel(KernelRanker{.coefficients = {1, 2, 3, 4}}),
        MixedModel(KernelRanker{{KernelKind::kRbf, 0.3}, landmarks, {1, -2}}),
        MixedModel(KernelRanker{{KernelKind::kPolynomial, 0.5, 3}, landmarks, {1, -2}}),
        with_gamma(0.01), with_gamma(0.3), with_gamma(2), MixedModel(TreeRanker{{tree, tree}})}) {
    Work work;
    const Explainer explainer(model);
    EXPECT_THAT(explainer.columns(), testing::ElementsAre("age", "plan"));
    const FeatureMatrix x = ReadFeatures(model.features, columns, rows, work).value();
    const std::vector<double> scores = ScoreRows(model, columns, rows, work).value();
    for (size_t column = 0; column < 2; ++column) {
      const std::vector<double> typical =
          ScoreRows(model, with_typical[column], rows, work).value();
      for (const uint32_t row : rows)
        EXPECT_NEAR(explainer.EffectsOn(x.view().row(row))[column], scores[row] - typical[row],
                    1e-9);
    }
  }
}

TEST(ExplanationTest, ReasonsAreTheStrongestEffectsInTheWantedDirection) {
  const auto main_reasons = [](ReasonsFor direction) {
    std::vector<ColumnEffect> effects = {{0, 1}, {1, -3}, {2, 0}, {3, 2}, {4, 2}};
    KeepMainReasons(2, direction, effects);
    std::string columns;
    for (const ColumnEffect& each : effects) columns += std::to_string(each.column);
    return columns;
  };
  EXPECT_EQ(main_reasons(ReasonsFor::kEither), "13");
  EXPECT_EQ(main_reasons(ReasonsFor::kHigh), "34");
  EXPECT_EQ(main_reasons(ReasonsFor::kLow), "1");
}

TEST(ExplanationTest, ImportanceIsTheMeanDistanceOfAnEffectFromItsMean) {
  const Examples dense = ExamplesOf({{0, 1}, {2, 1}}, {{0, 0}, {2, 4}});
  Examples sparse{.is_positive = dense.is_positive, .sparse = SparseRows()};
  for (const std::vector<SparseEntry>& row :
       std::vector<std::vector<SparseEntry>>{{{1, 1}}, {{0, 2}, {1, 1}}, {}, {{0, 2}, {1, 4}}})
    sparse.sparse->Add(row);
  const Model sparse_model{.ranker = KernelRanker{.coefficients = {1, -2}},
                           .sparse_columns = {0, 1}};
  Work work;
  for (const std::vector<Importance>& found :
       {ImportancesOf(LinearModel({1, -2}), dense, FirstRows(4, 2), work).value(),
        ImportancesOf(sparse_model, sparse, FirstRows(4, 2), work).value()}) {
    ASSERT_EQ(found.size(), 2);
    EXPECT_THAT(found[0].column, testing::EndsWith("1"));
    EXPECT_DOUBLE_EQ(found[0].mean_effect, 2.5);
    EXPECT_DOUBLE_EQ(found[1].share, 1 / 3.5);
  }
}

}  // namespace

}  // namespace rankbound
