// Weights, subjects, folds, groups, classes, grades and two samples, through the use cases.

#include <fmt/format.h>

#include "tests/server/figure/evaluation_fixture.h"

namespace rankbound::server {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

using Samples = EvaluationFixture;

// Every third row is positive. `by_class` is constant within each class, and `uneven` never
// repeats.
std::string MixedTable(int rows = 300) {
  return TableOfLines("label,score,other,by_class,stratum,uneven,twin,part", rows, [](int row) {
    const bool positive = row % 3 == 0;
    const int score = row * 37 % 101 + 40 * positive;
    return fmt::format("{:d},{},{},{},{},{},s{},{}", positive, score, -(score + row % 7),
                       positive ? 1 : 10, score > 60 ? 1 : 4, 1 + row / 1000.0, row / 2, row % 2);
  });
}

TEST_F(Samples, WeightsByClassKeepTheUnweightedGuarantee) {
  const v1::Bound plain = Evaluate(MixedTable())->guaranteed();
  const auto weighted = Evaluate(
      MixedTable(), R"({"weight": "by_class", "sampled_by_class": true, "at_least": 0.6})");
  EXPECT_EQ(weighted->guaranteed().lower(), plain.lower());
  EXPECT_EQ(weighted->guaranteed().upper(), plain.upper());
  EXPECT_THAT(weighted->guaranteed().assumption_ids(), Contains("weights-by-class"));
  EXPECT_EQ(weighted->verdict(), v1::VERDICT_PASS);
}

TEST_F(Samples, OtherWeightsNeedACap) {
  for (const char* column : {"by_class", "stratum", "uneven"}) {
    const std::string weight = fmt::format(R"({{"weight": "{}")", column);
    const auto uncapped = Evaluate(MixedTable(), weight + "}");
    EXPECT_FALSE(uncapped->has_guaranteed());
    EXPECT_THAT(uncapped->warnings(), Contains(HasSubstr("`max_weight`")));
    EXPECT_THAT(Evaluate(MixedTable(), weight + R"(, "at_least": 0.6})"),
                IsRefused("`max_weight`"));
  }
  EXPECT_THAT(Evaluate(MixedTable(), R"({"weight": "stratum", "sampled_by_class": true})"),
              IsRefused("rows weigh from 1 to 4"));
  EXPECT_THAT(Evaluate(MixedTable(), R"({"weight": "uneven", "max_weight": 1.1})"),
              IsRefused("row weighs 1.299"));

  const auto tight = Evaluate(MixedTable(), R"({"weight": "uneven", "max_weight": 1.3})");
  const auto loose = Evaluate(MixedTable(), R"({"weight": "uneven", "max_weight": 13})");
  EXPECT_EQ(tight->guaranteed().method(), "weighted-scaled-bet/1");
  EXPECT_LT(loose->guaranteed().lower(), tight->guaranteed().lower());
  EXPECT_LT(tight->guaranteed().lower(), tight->auc());
}

TEST_F(Samples, SaysWhetherSubjectsOrRowsWeighEqually) {
  const std::string table = "who,label,score\na,1,3\na,1,3\na,1,3\nb,1,1\nc,0,2\n";
  const auto by_subject = Evaluate(table, R"({"subject": "who", "weigh_equally": "subjects"})");
  EXPECT_DOUBLE_EQ(by_subject->auc(), 0.5);
  EXPECT_THAT(by_subject->guaranteed().assumption_ids(), Contains("subjects-share-one"));
  const std::string rows = R"({"subject": "who")";
  const auto by_row = Evaluate(table, rows + R"(, "max_subject_rows": 3})");
  EXPECT_DOUBLE_EQ(by_row->auc(), 0.75);
  EXPECT_THAT(by_row->guaranteed().assumptions(), Contains(HasSubstr("more than 3 rows")));
  EXPECT_THAT(by_row->summary(), testing::Not(HasSubstr("same numbers")));
  const auto uncapped = Evaluate(table, rows + "}");
  EXPECT_DOUBLE_EQ(uncapped->auc(), 0.75);
  EXPECT_THAT(uncapped->summary(), HasSubstr("same numbers of positive and negative rows"));
  EXPECT_THAT(Evaluate(table, rows + R"(, "max_subject_rows": 2})"),
              IsRefused("a subject has 3 rows"));
}

TEST_F(Samples, WeightsThatNoProofCoversAreRefused) {
  EXPECT_THAT(Evaluate(MixedTable(), R"({"group_column": "twin", "weight": "stratum"})"),
              IsRefused("no guarantee covers"));
  EXPECT_THAT(Evaluate(MixedTable(),
                       R"({"subject": "twin", "weight": "stratum", "weigh_equally": "subjects"})"),
              IsRefused("one weight for each subject"));
}

TEST_F(Samples, TwoScorersStayPairedWithWeightsAndSubjects) {
  const auto result = Compare(MixedTable(1200), R"({"score": ["score", "other"], "subject": "twin",
      "weight": "by_class", "sampled_by_class": true, "lower_is_positive_for": ["other"], "by": "part", "margin": 0.05})");
  EXPECT_EQ(result->guaranteed().method(), "paired-pair-bet/1");
  EXPECT_NEAR(result->difference(), 0, 0.01);
  EXPECT_EQ(result->verdict(), v1::VERDICT_PASS);
  EXPECT_TRUE(result->segments(1).has_guaranteed());
}

// Each fold ranks its own rows well, but on a scale of its own.
constexpr char kTwoFolds[] =
    "fold,label,score\n1,0,1\n1,1,2\n1,0,3\n1,1,4\n2,0,11\n2,0,12\n2,1,13\n2,1,14\n";

TEST_F(Samples, FoldsAreAveragedWhetherOrNotTheirColumnIsNamed) {
  const auto folds = Evaluate(kTwoFolds, R"({"fold_column": "fold"})");
  EXPECT_DOUBLE_EQ(folds->auc(), (0.75 + 1) / 2);
  EXPECT_DOUBLE_EQ(
      folds->guaranteed().lower(),
      (folds->folds(0).guaranteed().lower() + folds->folds(1).guaranteed().lower()) / 2);
  EXPECT_THAT(folds->guaranteed().assumption_ids(), Contains("refit-not-covered"));
  EXPECT_THAT(folds->warnings(), IsEmpty());
  EXPECT_EQ(Evaluate(kTwoFolds)->guaranteed().lower(), folds->guaranteed().lower());
  EXPECT_THAT(Evaluate(std::string(kTwoFolds) + "3,0,1\n", R"({"fold_column": "fold"})"),
              FailsWith(absl::StatusCode::kFailedPrecondition, "fold \"3\" has 0 positive"));
}

TEST_F(Samples, ASubjectInTwoFoldsLeavesNoGuarantee) {
  const auto result = Evaluate(MixedTable(), R"({"fold_column": "part", "subject": "twin"})");
  EXPECT_THAT(result->summary(), HasSubstr("a subject has rows in both fold"));
  EXPECT_FALSE(result->has_guaranteed());
  EXPECT_FALSE(result->folds(0).has_guaranteed());
}

TEST_F(Samples, GroupsWithOneClassAreLeftOutAndCounted) {
  const auto result = Evaluate("user,label,score\na,1,2\na,0,1\nb,1,5\nb,0,5\nb,0,9\nc,1,0\n",
                               R"({"group_column": "user"})");
  EXPECT_DOUBLE_EQ(result->auc(), (1 + 0.25) / 2);
  EXPECT_EQ(result->input().group_count(), 2);
  EXPECT_EQ(result->input().one_class_group_count(), 1);
}

TEST_F(Samples, SeveralClassesAreAveragedEitherWay) {
  // All pairwise AUCs are 1, except that under p the one a is below half of the b's.
  const std::string table = "label,p,q,r\na,1,0,0\nb,2,1,0\nb,0,1,0\nc,0,0,1\n";
  const std::string classes = R"({"class_scores": ["a=p", "b=q", "c=r"])";
  const auto one_against_one = Evaluate(table, classes + "}");
  EXPECT_DOUBLE_EQ(one_against_one->auc(), 5.5 / 6);
  EXPECT_DOUBLE_EQ(one_against_one->classes(0).auc(), 2.0 / 3);
  EXPECT_THAT(one_against_one->classes(0).guaranteed().assumption_ids(),
              Contains("classes-as-sampled"));
  EXPECT_DOUBLE_EQ(Evaluate(table, classes + R"(, "average": "ovr"})")->auc(), (2.0 / 3 + 2) / 3);
  EXPECT_THAT(Evaluate(table + "d,0,0,0\n", classes + "}"), IsRefused("line 6"));
}

TEST_F(Samples, GradesAreScoresInTheirGivenOrder) {
  const std::string table = "label,score\n0,AAA\n0,B\n1,B\n1,C\n";
  const auto result = Evaluate(table, R"({"grades": ["AAA,B,C"], "threshold_grade": ["C"]})");
  EXPECT_DOUBLE_EQ(result->auc(), 3.5 / 4);
  EXPECT_DOUBLE_EQ(result->cutoffs(0).sensitivity().value(), 0.5);
  EXPECT_THAT(Evaluate(table, R"({"grades": ["AAA,C"]})"), IsRefused("line 3"));
}

TEST_F(Samples, SegmentsCombineColumnsAndPeriods) {
  const std::string table =
      "day,area,label,score\n2025-03-31,n,1,2\n2025-01-01,n,0,1\n2025-04-01,n,1,1\n"
      "2025-06-30,n,0,2\n2025-04-02,s,0,1\n";
  const auto result = Evaluate(table, R"({"by": "day:quarter", "by_columns": ["area"]})");
  ASSERT_EQ(result->segments_size(), 3);
  EXPECT_EQ(result->segments(1).name(), "2025-Q2 / n");
  EXPECT_EQ(result->segments(0).gini().value(), 1);
  EXPECT_EQ(result->segments(1).gini().value(), -1);
  EXPECT_THAT(Evaluate(table + "03/04/2025,s,1,1\n", R"({"by": "day:month"})"),
              IsRefused("line 7"));
}

TEST_F(Samples, ABaselineFileAndTwoValuesOfAColumnAgree) {
  const auto line = [](int row, int lift) {
    return fmt::format("{},{},{}", lift, row % 2, row * 37 % 101 + lift * (row % 2));
  };
  const std::string header = "era,label,score";
  const std::string now = TableOfLines(header, 400, [&](int row) { return line(row, 10); });
  const std::string then = TableOfLines(header, 600, [&](int row) { return line(row, 60); });
  const auto files = Compare(now, R"({"margin": 0.1})", then);
  const auto column = Compare(now + then.substr(header.size() + 1), R"({"between": "era=10,60"})");
  EXPECT_DOUBLE_EQ(files->difference(), Evaluate(now)->auc() - Evaluate(then)->auc());
  EXPECT_EQ(files->verdict(), v1::VERDICT_FAIL);
  EXPECT_EQ(files->guaranteed().lower(), column->guaranteed().lower());
  EXPECT_THAT(files->guaranteed().assumption_ids(), Contains("independent-samples"));
  EXPECT_THAT(Compare(now, R"({"between": "era=10,60"})"), IsRefused("the column holds \"10\""));
  EXPECT_THAT(Compare(now, "{}", "label,score\n1,x\n"), IsRefused("in `baseline`: line 2"));
}

TEST_F(Samples, TwoSamplesOfSubjectsNeedNotBeIndependent) {
  const auto result = Compare(MixedTable(), R"({"between": "part=0,1", "subject": "twin"})");
  EXPECT_EQ(result->guaranteed().method(), "two-sample-pair-bet/1");
  EXPECT_THAT(result->guaranteed().assumption_ids(), testing::Not(Contains("independent-samples")));
}

TEST_F(Samples, DroppedCountsAreNotPassedOffAsSingleRows) {
  const auto summary = [&](const std::string& table, std::string_view options) {
    return Evaluate(
               table,
               fmt::format(R"({{{}, "table": {{"options": {{"drop_missing": true}}}}}})", options))
        ->summary();
  };
  const std::string table = "label,score,size\n0,1,5\n1,2,5\n1,,900\n";
  EXPECT_THAT(summary(table, R"("count": "size")"), HasSubstr("1 of 3 lines"));
  EXPECT_THAT(summary("bin,positives,negatives\n1,2,8\n2,8,2\n,90,90\n", R"("binned": true)"),
              HasSubstr("1 of 3 lines"));
  EXPECT_THAT(summary(table, R"("score": "score")"), HasSubstr("1 of 3 rows"));
}

TEST_F(Samples, AReportNamesItsFileColumnsDateAndMethods) {
  const auto result = Evaluate(MixedTable(), R"({"weight": "stratum", "max_weight": 4,
      "report": true, "table": {"file_name": "q3<.csv"}})");
  for (const char* words : {"q3&#60;.csv", "Weight column", "stratum", "2023-11-14", "DeLong ER",
                            "weighted-scaled-bet/1"}) {
    EXPECT_THAT(result->report_html(), HasSubstr(words));
  }
}

}  // namespace
}  // namespace rankbound::server
