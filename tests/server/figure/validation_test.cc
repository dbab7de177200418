// Plans of checks, through the use case.

#include <fmt/format.h>

#include "server/app/validation/validator.h"
#include "tests/server/figure/evaluation_fixture.h"

namespace rankbound::server {
namespace {

using testing::HasSubstr;

class Validation : public EvaluationFixture {
 protected:
  // Its AUC is 0.875.
  static std::string Scores() {
    return TableOfLines("label,score,noise", 400, [](int row) {
      const int place = row / 2;
      return fmt::format("{},{},{}", row % 2, place + 100 * (row % 2), row * 37 % 101);
    });
  }

  // The file comes in two pieces.
  absl::StatusOr<v1::ValidateResponse> Validate(const std::string& plan) {
    v1::ValidateRequest requests[2];
    requests[0].set_plan(plan);
    requests[0].set_report(true);
    for (const int half : {0, 1}) {
      v1::PlanFile& piece = *requests[half].add_files();
      piece.set_name("a.csv");
      piece.set_data(half == 0 ? Scores().substr(0, 99) : Scores().substr(99));
    }
    Validator validator(app().backend());
    return Send(validator, &Validator::Validate, requests[0], requests[1]);
  }
};

constexpr char kThreeChecks[] = R"(
defaults: {file: a.csv, score: score}
checks:
  - name: Ranks
    evaluate: {at-least: 0.8}
  - name: Beats noise
    compare: {score: [score, noise], margin: 0}
  - evaluate: {score: noise, at_least: 0.8}
)";

TEST_F(Validation, EachCheckGivesWhatItsOwnCallWould) {
  const auto result = Validate(kThreeChecks);
  ASSERT_THAT(result, IsOk());
  EXPECT_EQ(result->checks(0).evaluation().guaranteed().lower(),
            Evaluate(Scores())->guaranteed().lower());
  EXPECT_EQ(result->checks(1).verdict(), v1::VERDICT_PASS);
  EXPECT_EQ(result->checks(2).name(), "Check 3");
  EXPECT_EQ(result->verdict(), v1::VERDICT_FAIL);
  EXPECT_THAT(result->summary(), HasSubstr("2 passed, 1 failed"));
  EXPECT_THAT(result->summary(), HasSubstr("each gate on its own"));
  EXPECT_THAT(result->report_html(), HasSubstr("2. Beats noise"));
}

TEST_F(Validation, AJointPlanSharesItsDeltaAmongTheGates) {
  const auto result = Validate(std::string("joint: true\nconfidence: 0.97") + kThreeChecks);
  EXPECT_NEAR(result->checks(0).evaluation().gate().from_below().confidence(), 0.99, 1e-12);
  EXPECT_THAT(result->summary(), HasSubstr("covers all gates together"));
}

TEST_F(Validation, JsonAndStoredDataSetsAreRead) {
  ASSERT_THAT(Upload("stored", Scores()), IsOk());
  const auto result = Validate(
      R"({"checks": [{"compare": {"file": "a.csv", "baseline-dataset": "stored", "margin": 0.2}}]})");
  ASSERT_THAT(result, IsOk());
  EXPECT_EQ(result->checks(0).comparison().difference(), 0);
  EXPECT_EQ(result->verdict(), v1::VERDICT_PASS);
}

TEST_F(Validation, AMistakeIsNamedWithItsPlace) {
  const std::string start = "defaults: {file: a.csv}\nchecks:\n";
  for (const auto& [rest, words] : std::vector<std::pair<std::string, std::string>>{
           {"  - evaluate:\n      at-lest: 0.8", "line 4 of the plan: evaluate has no option"},
           {"  - evaluate:\n      at-least: high", "line 4 of the plan: \"at-least\" is \"high\""},
           {"  - evaluate:\n      threshold: 1\n      threshold: 2", "line 5 of the plan"},
           {"  - evaluate:\n    at-least: 0.8", "options indented below it"},
           {"  - evaluate: {at-least: [0.8", "neither YAML nor JSON"},
           {"  - evaluate: {score: nothing}", "in the check \"Check 1\""},
           {"  - compare: {baseline: b.csv}", "\"b.csv\", but it was not sent"},
           {"", "a plan needs checks"}}) {
    EXPECT_THAT(Validate(start + rest), IsRefused(words)) << rest;
  }
}

}  // namespace
}  // namespace rankbound::server
