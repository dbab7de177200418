// What the first page of a validation says about results that are written out here.

#include <cmath>

#include "server/report/check_index.h"
#include "server/report/findings.h"
#include "server/report/plots.h"
#include "tests/server/report/text_format.h"

namespace rankbound::server {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> FindingsOfChecks(const std::string& checks) {
  return FindingsOf(FromText<v1::ValidateResponse>("confidence: 0.95 " + checks));
}

std::string EvaluationCheck(const std::string& fields) {
  return R"(checks { evaluation { input { scores: "pd" by: "region" } figures { id: "auc" name: "AUC" } )" +
         fields + "} }";
}

TEST(CheckIndex, WritesRunsOfChecksAsRanges) {
  EXPECT_EQ(ChecksText({1}), "check 2");
  EXPECT_EQ(ChecksText({0, 1}), "checks 1 and 2");
  EXPECT_EQ(ChecksText({0, 1, 2}), "checks 1 to 3");
  EXPECT_EQ(ChecksText({0, 1, 2, 3, 5, 6}), "checks 1 to 4, 6 and 7");
}

TEST(Findings, NameEachSegmentThatDidNotPass) {
  const std::string segments = R"(
      segments { name: "north" value: 0.8 verdict: VERDICT_PASS }
      segments { name: "south" value: 0.6 verdict: VERDICT_FAIL
                 gini { name: "Gini" value: 0.2 verdict: VERDICT_FAIL gate {}
                        guaranteed { lower: 0.1 upper: 0.3 } } }
      segments { name: "west" })";
  EXPECT_THAT(
      FindingsOfChecks(EvaluationCheck(segments) + EvaluationCheck(segments)),
      ElementsAre(R"(Checks 1 and 2: The gate is shown to fail in 1 of 3 segments by region: )"
                  R"("south" (Gini 0.200).)",
                  HasSubstr(R"(pass in 1 of 3 segments by region: "west" (lacks a class).)")));
  EXPECT_THAT(FindingsOfChecks(EvaluationCheck(R"(segments { name: "ungated" value: 0.5 })")),
              IsEmpty());
}

TEST(Findings, NameAGradeThatIsOffEvenWithoutAGate) {
  const auto findings = FindingsOfChecks(EvaluationCheck(R"(calibration { by_grade: true
      bins { name: "A" mean_prediction: 0.01 jeffreys_p_value: 0.4
             observed_rate { value: 0.011 }
             observed_over_expected { lower: 0.5 upper: 2 guaranteed {} } }
      bins { name: "B" mean_prediction: 0.1 jeffreys_p_value: 1e-6
             observed_rate { value: 0.17 }
             observed_over_expected { lower: 1.3 upper: 2.1 guaranteed {} } }
      bins { name: "C" mean_prediction: 0.2 jeffreys_p_value: 0.02
             observed_rate { value: 0.25 }
             observed_over_expected { lower: 0.95 upper: 1.55 guaranteed {} } } })"));
  EXPECT_THAT(
      findings,
      ElementsAre(HasSubstr(R"(too low in 1 of 3 grades: "B" (17% observed, 10% predicted)"),
                  AllOf(HasSubstr("Jeffreys'"), HasSubstr(R"(1 of 3 grades: "C")")),
                  HasSubstr("measured in check 1, but no gate")));
}

TEST(Findings, CountAGradeThatFailsAmongThoseThatAreTooLow) {
  EXPECT_THAT(FindingsOfChecks(EvaluationCheck(R"(calibration { by_grade: true
      bins { name: "A" verdict: VERDICT_FAIL
             observed_over_expected { lower: 2 upper: 3 guaranteed {} } }
      bins { name: "B" observed_over_expected { lower: 1.1 upper: 2 guaranteed {} } } })")),
              testing::Contains(HasSubstr("too low in 2 of 2 grades")));
}

TEST(Findings, SayWhetherProbabilitiesWereCheckedByAnyCheck) {
  const std::string unchecked = EvaluationCheck("scores_are_probabilities: true");
  EXPECT_THAT(FindingsOfChecks(unchecked), ElementsAre(HasSubstr("calibration was not checked")));
  EXPECT_THAT(
      FindingsOfChecks(unchecked +
                       EvaluationCheck(R"(figures { id: "observed_over_expected" gate {} })")),
      ElementsAre(R"(The calibration of "pd" was checked in check 2.)"));
}

TEST(Findings, ReportAnApproximateIntervalOnlyIfItSettlesTheGateAnotherWay) {
  const auto with = [](const std::string& verdict, const std::string& interval) {
    return FindingsOfChecks(
        EvaluationCheck(R"(figures { id: "gini" name: "Gini" gate { threshold: 0.5 } verdict: )" +
                        verdict + R"( approximate { method: "delong/1" )" + interval + " } }"));
  };
  EXPECT_THAT(with("VERDICT_INCONCLUSIVE", "lower: 0.51 upper: 0.6"),
              ElementsAre(AllOf(HasSubstr("DeLong's"), HasSubstr("would pass"))));
  EXPECT_THAT(with("VERDICT_INCONCLUSIVE", "lower: 0.4 upper: 0.49"),
              ElementsAre(HasSubstr("would fail")));
  EXPECT_THAT(with("VERDICT_PASS", "lower: 0.51 upper: 0.6"), IsEmpty());
  EXPECT_THAT(with("VERDICT_PASS", "lower: 0.49 upper: 0.6"), IsEmpty());
}

TEST(Findings, ReportATestThatFindsAFallWhichTheGateLetsPass) {
  const auto of_ecb = [](const std::string& p_value) {
    return FindingsOfChecks(EvaluationCheck(
        R"(figures { id: "auc_change" verdict: VERDICT_PASS gate { threshold: -0.05 } }
           initial_auc_test { initial_auc: 0.84 p_value: )" +
        p_value + "}"));
  };
  EXPECT_THAT(of_ecb("0.01"), ElementsAre(HasSubstr("finds a fall from the initial AUC of 0.84")));
  EXPECT_THAT(of_ecb("0.06"), IsEmpty());
  const auto of_delong = [](const std::string& difference) {
    return FindingsOfChecks(R"(checks { comparison { score_a: "new" score_b: "old"
        scorers { figure { id: "auc" name: "AUC" } } delong { p_value: 0.001 }
        figures { verdict: VERDICT_PASS gate { threshold: -0.05 } guaranteed {} )" +
                            difference + "} } }");
  };
  EXPECT_THAT(of_delong("value: -0.02 lower: -0.04 upper: -0.01"),
              ElementsAre(HasSubstr("finds the AUC lower for new than for old")));
  EXPECT_THAT(of_delong("value: 0.02 lower: -0.01 upper: 0.04"),
              ElementsAre(HasSubstr("includes 0")));
  EXPECT_THAT(of_delong("value: 0.02 lower: 0.01 upper: 0.04"), IsEmpty());
}

TEST(Findings, ACheckThatASegmentFailsShowsThatBesideItsPassingGate) {
  const auto figures = HeadlineFiguresOf(FromText<v1::CheckResult>(R"(verdict: VERDICT_FAIL
      evaluation { figures { id: "auc" name: "AUC" verdict: VERDICT_PASS gate {} }
                   segments { verdict: VERDICT_FAIL } })"));
  ASSERT_EQ(figures.size(), 2);
  EXPECT_EQ(figures[1].title, "The worst segment");
  EXPECT_EQ(figures[1].figure.verdict(), v1::VERDICT_FAIL);
}

TEST(Plots, AnIntervalWithoutAnEndStaysOnItsAxis) {
  const std::string html =
      ToHtml(IntervalPlot{.rows = {{"ratio", 3, {2, HUGE_VAL}}}, .has_zero_line = true});
  EXPECT_THAT(html, AllOf(HasSubstr(R"(x2="100.00%" y1="50%")"),
                          HasSubstr(R"(class="axis zero" x1="0.00%")"), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace rankbound::server
