#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/report/bound_details.h"
#include "server/report/certificate_report.h"
#include "server/report/model_page.h"
#include "server/report/model_report.h"
#include "server/report/run_report.h"
#include "tests/server/report/text_format.h"

namespace rankbound::server {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

v1::Run SucceededRun() {
  return FromText<v1::Run>(R"pb(
    name: "runs/r"
    done: true
    state: RUN_STATE_SUCCEEDED
    progress: 1
    model: "models/m"
    data { label: "<b>type\n" positive: "spam" }
    fit {
      description: "AUC-SVM"
      training_rows: 3221
      iterations: 1
      settings { kernel: KERNEL_RBF }
    }
    certificate {
      auc_lower_bound: 0.97499
      holdout_auc: 0.9834
      confidence: 0.95
      method: "two-stage/1"
      positive_count: 1544
      negative_count: 2836
      model_digest: "sha256:m"
      data { label: "<b>type\n" positive: "spam" }
      terms { name: "positive_subjects" value: 1380 }
      terms { name: "norm" value: 0.123456 }
      assumptions: "Rows are independent."
      training_bounds_note: "Each holds by itself."
    }
    training_bounds {
      method: "theorem-6/1"
      auc_lower_bound: 0.39999
      positive_count: 1015
      negative_count: 1562
    }
  )pb");
}

v1::Model CertifiedModel() {
  auto model = FromText<v1::Model>(R"pb(description: "AUC-SVM" digest: "sha256:m")pb");
  *model.mutable_certificate() = SucceededRun().certificate();
  return model;
}

TEST(RunReport, WritesEveryCountWithCommasAndRoundsBoundsDown) {
  const std::string text = SectionsAsText(ViewOf(SucceededRun()).sections());
  EXPECT_THAT(text, AllOf(HasSubstr("3,221 rows, 1 iteration, not converged"),
                          HasSubstr("1,544 positive (<b>type  = spam) and 2,836 negative"),
                          HasSubstr("- Rows are independent.")));
  const std::string terms =
      BoundDetailsOf(SucceededRun().certificate(), SucceededRun().training_bounds());
  EXPECT_THAT(terms,
              AllOf(HasSubstr("subjects with a positive row  1,380\n"),
                    HasSubstr("1,015 positive and 1,562 negative"), HasSubstr("0.3999 (too weak")));
  EXPECT_THAT(text + terms, Not(testing::ContainsRegex("[^.][0-9]{4}")));
}

TEST(RunReport, TheBoundsOnTrainingRowsGetOnePlainLine) {
  v1::Run run = SucceededRun();
  *run.add_training_bounds() = FromText<v1::TrainingBound>(R"pb(method: "pac-bayes/2")pb");
  EXPECT_THAT(SectionsAsText(ViewOf(run).sections()),
              AllOf(HasSubstr("too weak to say anything here"), Not(HasSubstr("theorem")),
                    Not(HasSubstr("0.0000"))));
  run.mutable_training_bounds(1)->MergeFrom(
      FromText<v1::TrainingBound>("auc_lower_bound: 0.7339 beats_chance: true"));
  EXPECT_THAT(SectionsAsText(ViewOf(run).sections()),
              HasSubstr("shows that the AUC is at least 0.733."));
}

TEST(RunReport, SaysHowFarARunHasComeOrWhyItFailed) {
  const auto running = FromText<v1::Run>(
      R"pb(name: "runs/r" model: "models/m" state: RUN_STATE_RUNNING progress: 0.29)pb");
  EXPECT_EQ(SummaryOf(running), "runs/r is running: 29% done.");
  EXPECT_THAT(SectionsAsText(ViewOf(running).sections()), HasSubstr("models/m"));
  const auto failed = FromText<v1::Run>(R"pb(done: true
                                             state: RUN_STATE_FAILED
                                             error { message: "no rows" })pb");
  EXPECT_EQ(SummaryOf(failed), "The run made no model: no rows");
  EXPECT_EQ(ViewOf(failed).tone(), v1::TONE_BAD);
}

TEST(RunReport, AListGetsOneRowAndNoSections) {
  const v1::View view = BriefViewOf(SucceededRun());
  EXPECT_THAT(view.overview().rows(0).cells(),
              ElementsAre("succeeded", "100%", "0.9749", "95%", "models/m", ""));
  EXPECT_THAT(view.sections(), IsEmpty());
}

TEST(ModelPage, EscapesNamesAndSpeaksOfABandOnlyIfItDrawsOne) {
  auto curve = FromText<v1::RocCurve>("points {} points { fpr: 1 tpr: 1 }");
  EXPECT_THAT(
      ReportOf(CertifiedModel(), "<b>name", curve, SucceededRun(), {}),
      AllOf(HasSubstr("&#60;b&#62;type"), HasSubstr("&#60;b&#62;name"), Not(HasSubstr("<b>")),
            HasSubstr(">0.9749<"), HasSubstr(">0.1235<"), Not(HasSubstr("The band"))));
  *curve.mutable_lower() = *curve.mutable_upper() = curve.points();
  EXPECT_THAT(ReportOf(CertifiedModel(), "", curve, {}, {}),
              AllOf(HasSubstr("<polygon"), HasSubstr("The band")));
}

TEST(ModelPage, SetsTheFieldOfAWarningAsCode) {
  v1::Model model = CertifiedModel();
  model.add_warnings("Leave \"<`id`>\" out with `ignore`.");
  EXPECT_THAT(ReportOf(model, "", {}, {}, {}),
              HasSubstr("&#34;&#60;`id`&#62;&#34; out with <code>ignore</code>."));
}

TEST(CertificateReport, TheSummaryNeverRoundsABoundUp) {
  v1::Certificate certificate = SucceededRun().certificate();
  EXPECT_EQ(SummaryOf(certificate),
            "With 95% confidence the true AUC is at least 0.974 (guaranteed). It is 0.983 on 4,380 "
            "held-out rows.");
  certificate.set_auc_lower_bound(0.5);
  EXPECT_THAT(SummaryOf(certificate), HasSubstr("no better than chance"));
}

TEST(ModelReport, OnlyACertificateThatThisServerComputedIsGoodNews) {
  v1::Model model = CertifiedModel();
  EXPECT_EQ(ViewOf(model).badge(), "AUC at least 0.9749");
  EXPECT_EQ(ViewOf(model).tone(), v1::TONE_GOOD);
  model.set_certificate_imported(true);
  EXPECT_EQ(ViewOf(model).badge(), "AUC at least 0.9749, as imported");
  EXPECT_EQ(ViewOf(model).tone(), v1::TONE_UNSPECIFIED);
}

TEST(ModelReport, TheCertificateOfAnotherModelIsNotShown) {
  v1::Model model = CertifiedModel();
  model.set_digest("sha256:other");
  EXPECT_THAT(SummaryOf(model), HasSubstr("for a different model"));
  EXPECT_EQ(ViewOf(model).badge(), "no certificate");
  EXPECT_THAT(ViewOf(model).sections(), IsEmpty());
  EXPECT_THAT(ViewOf(model).overview().rows(0).cells(), ElementsAre("", "", "AUC-SVM"));
}

TEST(ModelReport, CertifyNamesTheBestStumpAndListsTen) {
  v1::CertifyResponse response;
  *response.mutable_certificate() = SucceededRun().certificate();
  for (int index = 0; index < 11; ++index) {
    v1::CertifiedScorer& scorer = *response.add_scorers() =
        FromText<v1::CertifiedScorer>("threshold: 2.5 auc: 0.8 auc_lower_bound: 0.69999");
    scorer.set_column("x" + std::to_string(index));
  }
  EXPECT_THAT(SummaryOf(response),
              testing::StartsWith("The best stump is \"x0\" <= 2.5. With 95%"));
  EXPECT_THAT(DetailsOf(response),
              AllOf(HasSubstr("x9 <= 2.5  0.8000  0.6999"), Not(HasSubstr("x10"))));
}

}  // namespace
}  // namespace rankbound::server
