// Takes a figure that the product does not have through gates, segments, rankings and reports.

#include <cmath>

#include "core/figure/ranking.h"
#include "server/app/evaluation/segments.h"
#include "server/report/evaluation_report.h"
#include "server/report/summaries.h"
#include "tests/support/helpers.h"

namespace rankbound::server {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

double HoeffdingRadius(double rows, double delta) {
  return std::sqrt(-std::log(delta) / (2 * rows));
}

// The mean of `rows` values that lie in a range of this width.
Figure MeanFigure(const std::string& name, double value, double rows, double width = 1) {
  const auto guaranteed = [=](Delta delta, Sides sides) {
    const double radius = width * HoeffdingRadius(rows, DeltaPerSide(delta, sides).value());
    return Bound{{sides == Sides::kUpper ? 1 - width : value - radius,
                  sides == Sides::kLower ? 1 : value + radius},
                 {"hoeffding/1", delta.confidence(), sides, GuaranteeKind::kFiniteSample}};
  };
  return {.id = name, .name = name, .value = value, .guaranteed = guaranteed};
}

// The share of the positives that score above zero.
Figure Sensitivity(const ScoredRows& rows) {
  double positives = 0;
  double caught = 0;
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    positives += rows.labels[row];
    caught += rows.labels[row] && rows.scores[0][row] > 0;
  }
  return MeanFigure("sensitivity", caught / positives, positives);
}

// Segments of 1,000 positives each, of which 90% and 60% are caught, and a third with one class.
ScoredRows ThreeSegments() {
  ScoredRows rows;
  rows.segments.names = {"high", "low", "only negatives"};
  rows.scores.resize(1);
  const auto add = [&](uint32_t segment, bool is_positive, bool is_caught) {
    rows.segments.codes.push_back(segment);
    rows.labels.push_back(is_positive);
    rows.scores[0].Own().push_back(is_caught ? 1 : -1);
  };
  for (int row = 0; row < 1000; ++row) {
    add(0, true, row < 900);
    add(1, true, row < 600);
  }
  for (const uint32_t segment : {0, 1, 2}) add(segment, false, false);
  return rows;
}

v1::Verdict VerdictOn(const Figure& figure, double at_least) {
  return Assess(figure, {.delta = {FivePercent()}, .gate = Gate{at_least}})->verdict();
}

TEST(AnyFigure, AGateSpendsAllOfDeltaOnEachSide) {
  const Figure figure = MeanFigure("sensitivity", 0.8, 1000);
  const double radius = HoeffdingRadius(1000, 0.05);
  EXPECT_EQ(VerdictOn(figure, 0.8 - radius - 1e-6), v1::VERDICT_PASS);
  EXPECT_EQ(VerdictOn(figure, 0.8 - radius + 1e-6), v1::VERDICT_INCONCLUSIVE);
  EXPECT_EQ(VerdictOn(figure, 0.8 + radius - 1e-6), v1::VERDICT_INCONCLUSIVE);
  EXPECT_EQ(VerdictOn(figure, 0.8 + radius + 1e-6), v1::VERDICT_FAIL);
}

TEST(AnyFigure, WithoutAGuaranteeThereIsNoVerdictAndTheSummarySaysWhy) {
  const Figure lift = {
      .id = "lift", .name = "lift", .value = 2, .obstacle = {"No bound covers lift"}};
  EXPECT_THAT(Assess(lift, {.delta = {FivePercent()}, .gate = Gate{1}}),
              IsRefused("needs a guaranteed bound"));
  v1::EvaluateResponse response;
  *response.add_figures() = Assess(lift, {{FivePercent()}}).value();
  EXPECT_EQ(SummaryOf(response), "Lift 2.000. No bound covers lift.");
}

TEST(AnyFigure, IsBoundedInEverySegmentAtOnceAndReportedByItsOwnName) {
  const ScoredRows rows = ThreeSegments();
  const Question question = {.delta = {FivePercent()}, .gate = Gate{0.7}};
  const auto assess = [](const ScoredRows& part, const Question& asked, v1::Segment& segment) {
    return AssessInto(Sensitivity(part), asked, segment);
  };
  Work work;
  v1::EvaluateResponse response;
  response.mutable_input()->add_scores("test");
  *response.add_figures() = Assess(Sensitivity(rows), question).value();
  *response.mutable_segments() = AssessSegments(rows, question, assess, {}, work).value();

  ASSERT_EQ(response.segments_size(), 3);
  EXPECT_DOUBLE_EQ(response.segments(0).guaranteed().lower(),
                   0.9 - HoeffdingRadius(1000, 0.05 / 4));
  EXPECT_DOUBLE_EQ(response.segments(0).guaranteed().confidence(), 0.95);
  EXPECT_EQ(response.segments(1).verdict(), v1::VERDICT_FAIL);
  EXPECT_FALSE(response.segments(2).has_value());

  response.set_verdict(WithParts(response.figures(0).verdict(), response.segments(), false));
  response.set_summary(SummaryOf(response));
  EXPECT_EQ(response.summary(),
            "Sensitivity 0.750. With 95% confidence the true sensitivity is between 0.719 and "
            "0.781 (guaranteed).\nFAIL: 1 of 3 segments is shown to fail: \"low\".\nOn all rows "
            "together, with 95% confidence the true sensitivity is at least 0.7. The one-sided "
            "lower bound is 0.722.");
  for (const std::string& text : {DetailsOf(response), ReportOf(response)}) {
    EXPECT_THAT(
        text, AllOf(HasSubstr("Sensitivity"), HasSubstr("0.853 to 0.947"), Not(HasSubstr("AUC"))));
  }
}

TEST(AnyFigure, RanksScorersWithEveryPairPaidFor) {
  const std::vector<double> values = {0.6, 0.9, 0.7};
  std::vector<Figure> figures;
  figures.reserve(values.size());
  for (const double value : values) figures.push_back(MeanFigure("sensitivity", value, 1000));
  const auto difference = [&](int a, int b, Delta) {
    return MeanFigure("difference", values[a] - values[b], 1000, 2);
  };
  const Ranking ranking = Ranking::Of(figures, difference, FivePercent()).value();
  EXPECT_THAT(ranking.order(), ElementsAre(1, 2, 0));
  EXPECT_NEAR(ranking.BehindBest(0).value().interval.lower,
              0.3 - 2 * HoeffdingRadius(1000, 0.05 / 6), 1e-12);
}

}  // namespace
}  // namespace rankbound::server
