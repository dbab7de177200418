#include "server/report/model_page.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "proto/text/typed_names.h"
#include "server/report/bound_details.h"
#include "server/report/certificate_report.h"
#include "server/report/explanation_report.h"
#include "server/report/figures.h"
#include "server/report/methods.h"
#include "server/report/model_report.h"
#include "server/report/page.h"
#include "server/report/phrases.h"
#include "server/report/run_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

void AddCertifiedCurve(const v1::Certificate& certificate, const v1::RocCurve& curve, Page& page) {
  if (curve.points().empty()) return;
  const auto line = [](const auto& points) {
    RocCurve plain;
    for (const v1::RocPoint& point : points) plain.push_back({point.fpr(), point.tpr()});
    return plain;
  };
  std::string caption = certificate.has_holdout_auc()
                            ? "The ROC curve on the held-out rows."
                            : "The ROC curve on the training rows, which flatter the model.";
  if (!curve.lower().empty()) {
    caption += fmt::format(" The band, taken by itself, holds the true curve with {} confidence.",
                           Percent(certificate.confidence()));
  }
  page.Heading("ROC curve");
  RocPlot::Series series{"model", line(curve.points()), {line(curve.lower()), line(curve.upper())}};
  page.Figure(RocPlot{{std::move(series)}}, caption);
}

void AddToPage(const Sections& sections, Page& page) {
  for (const v1::Section& section : sections) {
    if (!section.heading().empty()) page.Heading(section.heading());
    const auto& headings = section.table().headings();
    TextRows rows;
    if (!headings.empty()) rows.push_back(Sentences(headings));
    for (const v1::TextRow& row : section.table().rows()) rows.push_back(Sentences(row.cells()));
    if (!rows.empty()) headings.empty() ? page.Facts(rows) : page.Table(rows);
    if (!section.text().empty()) page.Paragraph(section.text());
  }
}

void AddEveryBound(const v1::Model& model, Page& page) {
  const v1::Certificate& certificate = model.certificate();
  const double auc =
      certificate.has_holdout_auc() ? certificate.holdout_auc() : certificate.training_auc();
  IntervalPlot plot{.rows = {{"certificate", auc, {certificate.auc_lower_bound(), 1}}},
                    .reference = 0.5,
                    .reference_name = "chance"};
  for (const v1::TrainingBound& bound : model.training_bounds()) {
    if (bound.method() != certificate.method())
      plot.rows.push_back({BoundTitle(bound.method()), auc, {bound.auc_lower_bound(), 1}});
  }
  page.Heading("Bounds");
  page.Figure(plot,
              plot.rows.size() == 1
                  ? "Where the certificate puts the true AUC. The line marks chance."
                  : "Where each bound puts the true AUC. The line marks chance. The bounds below "
                    "the certificate use the training rows alone, and are usually much weaker.");
  page.Facts(RankCriterionFacts(certificate));
}

void AddModelFacts(const v1::Model& model, const v1::Run& run, Page& page) {
  const v1::TrainingRecord& training = model.training();
  // The run's solver and tuning are those of its first model.
  const bool is_own_fit = run.has_fit() && !training.refitted();
  page.Heading("Model");
  page.Facts(
      {{"Model", model.description()},
       {"Model digest", model.digest()},
       {"Trained on", run.file_name().empty() ? training.file_name() : run.file_name()},
       {"Data", run.dataset()},
       {"Training rows", model.has_training()
                             ? ClassCountsText(training.positive_count(),
                                               training.row_count() - training.positive_count())
                             : ""},
       {"Settings", run.has_fit() ? SettingsAsFlags(run.fit().settings()) : ""},
       {"Monotone", absl::StrJoin(training.monotone(), ", ")},
       {"Codes", is_own_fit ? CodesText(run.fit()) : ""},
       {"Fit", is_own_fit ? SolverText(run.fit()) : ""},
       {"Tuning", is_own_fit ? TuningText(run) : ""},
       {"Refit", is_own_fit && !run.refit_model().empty()
                     ? "A second model was refitted to all rows. This page is not about it."
                     : ""},
       {"Seed of training", run.has_seed() ? std::to_string(run.seed()) : ""}});
}

void AddCertifiedRowFacts(const v1::Model& model, Page& page) {
  const v1::Certificate& certificate = model.certificate();
  const v1::CertifiedData& data = certificate.data();
  TextRows rows = {
      {"File", model.certificate_notes().file_name()},
      {"Positive class", data.label() + " = " + data.positive()},
      {"Subject column", data.subject()},
      {"In the file", certificate.holdout_digest().empty()
                          ? ClassCountsText(data.positive_count(), data.negative_count())
                          : ""},
      {"Weights", WeightsText(certificate)},
      {"Held out", HeldOutText(certificate)},
      {"Certified on", ClassCountsText(certificate.positive_count(), certificate.negative_count())},
      {"Seed", std::to_string(certificate.plan().seed())},
      {"Data digest", data.digest()},
      {"Hold-out file digest", certificate.holdout_digest()},
      {"Held-out lines digest", certificate.holdout_rows().digest()},
      {"Training table digest", certificate.caller_scores().training().digest()}};
  for (const auto& row : CallerScoresFacts(certificate))
    rows.push_back({Capitalized(row[0]), row[1]});
  page.Heading("Certified rows");
  page.Facts(rows);
}

// The gates of the run, while the model still has the certificate that they judged.
void AddGatesOfRun(const v1::Model& model, const v1::Run& run, Page& page) {
  if (run.figures().empty() || run.model() != model.name() ||
      run.certificate().SerializeAsString() != model.certificate().SerializeAsString())
    return;
  page.Lead(GateLines(run.figures()).substr(1), ToneOf(run.verdict()));
}

}  // namespace

std::string ReportOf(const v1::Model& model, const std::string& shown_name,
                     const v1::RocCurve& curve, const v1::Run& run,
                     const google::protobuf::Timestamp& written) {
  const v1::Certificate& certificate = model.certificate();
  const bool is_certified = IsCertified(model);
  Page page(is_certified ? "Model certificate" : "Model without a certificate");
  page.Byline(shown_name);
  page.Lead(SummaryOf(model), is_certified && certificate.auc_lower_bound() > 0.5
                                  ? v1::TONE_UNSPECIFIED
                                  : v1::TONE_UNSURE);
  AddGatesOfRun(model, run, page);
  page.Warnings(Sentences(model.warnings()));
  if (is_certified) {
    AddCertifiedCurve(certificate, curve, page);
    AddEveryBound(model, page);
    page.List("Assumptions", Sentences(certificate.assumptions()));
  }
  constexpr int kMostRows = 100;
  Sections explanation;
  AddImportanceSection(model.importances(), kMostRows, explanation);
  AddCoefficientSection(model.coefficients(), kMostRows, explanation);
  AddToPage(explanation, page);
  AddModelFacts(model, run, page);
  if (!is_certified) return std::move(page).Finish(written);
  AddCertifiedRowFacts(model, page);
  AddToPage(BoundSections(certificate, model.training_bounds()), page);
  std::set<std::string> methods;
  CollectMethods(certificate, methods);
  for (const auto& bound : model.training_bounds()) CollectMethods(bound, methods);
  AddMethodSection(methods, page);
  return std::move(page).Finish(written);
}

}  // namespace rankbound::server
