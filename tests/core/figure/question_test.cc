#include "core/figure/question.h"

#include <gtest/gtest.h>

#include "core/figure/registry.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

TEST(GateTest, PassesAtTheThresholdAndFailsOnlyWhollyBeyondIt) {
  EXPECT_EQ(Judge({0.8, 0.9}, {0.8}), Verdict::kPass);
  EXPECT_EQ(Judge({0.8, 0.9}, {0.9}), Verdict::kInconclusive);
  EXPECT_EQ(Judge({0.8, 0.9}, {0.91}), Verdict::kFail);
  EXPECT_EQ(Judge({0.8, 0.9}, {0.9, /*is_ceiling=*/true}), Verdict::kPass);
  EXPECT_EQ(Judge({0.8, 0.9}, {0.8, /*is_ceiling=*/true}), Verdict::kInconclusive);
  EXPECT_EQ(Judge({0.8, 0.9}, {0.79, /*is_ceiling=*/true}), Verdict::kFail);
}

// Its ends show the delta that they were asked at.
TEST(GateTest, OnlyTheSideThatFailsSharesItsDeltaWithTheSegments) {
  const Figure figure{.guaranteed = Promising({}, [](Delta delta, Sides) {
                        return Interval{delta.value(), delta.value()};
                      })};
  for (const bool is_ceiling : {false, true}) {
    const Question question{.delta = SharedDelta{FivePercent()}.Among(5, "segments"),
                            .gate = Gate{0.5, is_ceiling},
                            .ways_to_fail = 2};
    const Answer::Judgement judgement = Ask(question, figure)->judgement.value();
    EXPECT_NEAR(judgement.from_below.interval.lower, is_ceiling ? 0.005 : 0.01, 1e-12);
    EXPECT_NEAR(judgement.from_above.interval.upper, is_ceiling ? 0.01 : 0.005, 1e-12);
    EXPECT_DOUBLE_EQ(judgement.from_below.guarantee.confidence, 0.95);
  }
}

TEST(RegistryTest, AFigureHasAGuaranteeJustForTheDesignsThatItsEntryNames) {
  const std::vector<double> scores = {0.1, 0.7, 0.3, 0.9, 0.6, 0.4};
  const std::vector<uint8_t> labels = {0, 0, 0, 1, 1, 1};
  const std::vector<double> masses = {1, 0.5, 1, 1, 0.5, 1};
  const Obstacle copies = {"They are copies"};
  const std::pair<RowDesign, unsigned> designs[] = {
      {{.labels = labels}, 0},
      {{.labels = labels, .binned = true}, FigureKind::kCoversBins},
      {{.labels = labels, .weights = masses, .weighting = {Weighting::Weights::kCapped}},
       FigureKind::kCoversUnevenRows},
      {{.labels = labels, .obstacle = &copies}, ~0U}};
  for (const auto& [design, needed] : designs) {
    Work work;
    const ScorerEstimate estimate = ScorerEstimate::Of(scores, design, work).value();
    Scorer scorer(estimate, work);
    for (const FigureKind& kind : FigureKinds()) {
      if (kind.id == "concordance") continue;  // It needs event times.
      const Figure figure = kind.Measure(scorer, {.threshold = 0.5, .fpr = 0.3}).value();
      const Answer answer = Ask({{FivePercent()}}, figure).value();
      ASSERT_EQ(answer.guaranteed.has_value(),
                (kind.traits & needed) == needed && !kind.has(FigureKind::kHasNoGuarantee))
          << kind.id;
      if (!answer.guaranteed) {
        EXPECT_FALSE(figure.obstacle.caveat.empty()) << kind.id;
        continue;
      }
      EXPECT_LE(answer.guaranteed->interval.lower, figure.value) << kind.id;
      EXPECT_GE(answer.guaranteed->interval.upper, figure.value) << kind.id;
      EXPECT_GE(answer.guaranteed->interval.lower, kind.range.lower - 1e-12) << kind.id;
      EXPECT_LE(answer.guaranteed->interval.upper, kind.range.upper + 1e-12) << kind.id;
    }
  }
}

TEST(Question, OnlyFixedLabelsLetASegmentWithOneClassGoFree) {
  Question question{.delta = {FivePercent()}};
  const auto parts = [&question](const RowDesign& design, bool has_groups = false) {
    return question.OfEachSegment(5, 3, design, has_groups).delta.parts;
  };
  Work work;
  const std::vector<uint8_t> labels = {0, 1};
  const Subjects subjects = Subjects::Group(std::vector<uint64_t>{1, 2}, labels, work).value();
  const std::vector<double> times = {1, 2};
  EXPECT_EQ(parts({}), 3);
  EXPECT_EQ(parts({}, /*has_groups=*/true), 5);
  EXPECT_EQ(parts({.subjects = &subjects}), 5);
  EXPECT_EQ(parts({.times = times}), 5);
  EXPECT_EQ(parts({.has_censoring_weights = true}), 5);
  question.labels_are_random = true;
  EXPECT_EQ(parts({}), 5);
}

}  // namespace
}  // namespace rankbound
