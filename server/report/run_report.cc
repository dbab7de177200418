#include "server/report/run_report.h"

#include <fmt/core.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "proto/text/typed_names.h"
#include "server/report/bound_details.h"
#include "server/report/certificate_report.h"
#include "server/report/explanation_report.h"
#include "server/report/methods.h"
#include "server/report/page.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

// Such as "running".
std::string StateWord(const v1::Run& run) {
  const std::string name(v1::RunState_Name(run.state()));
  return absl::AsciiStrToLower(name.substr(name.rfind('_') + 1));
}

std::string ProgressText(const v1::Run& run) { return Rounded(100 * run.progress(), 0) + "%"; }

std::string SolverText(const v1::Fit& fit) {
  return fmt::format("{}, {}, {}", CountText(fit.training_rows(), "row"),
                     CountText(fit.iterations(), "iteration"),
                     fit.converged() ? "converged" : "not converged");
}

std::string TuningText(const v1::Run& run) {
  if (run.trials_size() < 2) return "";
  return fmt::format("best of {}, on the training rows only",
                     CountText(run.trials_size(), "candidate"));
}

void AddCertifiedCurve(const v1::Certificate& certificate, RocPlot::Series series, Page& page) {
  std::string caption = certificate.has_holdout_auc()
                            ? "The ROC curve on the held-out rows."
                            : "The ROC curve on the training rows, which flatter the model.";
  if (!series.band.lower.empty()) {
    caption += fmt::format(" The band, taken by itself, holds the true curve with {} confidence.",
                           Percent(certificate.confidence()));
  }
  page.Heading("ROC curve");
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

std::string RefitText(const v1::Run& run) {
  return run.refit_model().empty() ? ""
                                   : "A second model was refitted to all rows. It is not "
                                     "certified: this certificate is about the first model only.";
}

std::string OutcomeOf(const v1::Run& run) {
  if (run.has_certificate()) return SummaryOf(run.certificate());
  return fmt::format("A model was trained, but it is not certified. {}.{}", run.caveat(),
                     FindingsText(run.data()));
}

void AddEveryBound(const v1::Run& run, Page& page) {
  const v1::Certificate& certificate = run.certificate();
  const double auc =
      certificate.has_holdout_auc() ? certificate.holdout_auc() : certificate.training_auc();
  IntervalPlot plot{.rows = {{"certificate", auc, {certificate.auc_lower_bound(), 1}}},
                    .reference = 0.5,
                    .reference_name = "chance"};
  for (const v1::TrainingBound& bound : run.training_bounds()) {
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

}  // namespace

std::string SummaryOf(const v1::Run& run) {
  if (!run.done()) {
    return fmt::format("{} is {}: {} done.", run.name(), StateWord(run), ProgressText(run));
  }
  if (run.has_error()) return "The run made no model: " + run.error().message();
  return OutcomeOf(run);
}

v1::View BriefViewOf(const v1::Run& run) {
  v1::View view;
  view.set_badge(StateWord(run));
  if (run.state() == v1::RUN_STATE_SUCCEEDED)
    view.set_tone(run.has_certificate() ? v1::TONE_GOOD : v1::TONE_UNSURE);
  if (run.state() == v1::RUN_STATE_FAILED) view.set_tone(v1::TONE_BAD);
  *view.mutable_overview() =
      HeadedTable({{"State", "Done", "AUC at least", "Model"},
                   {view.badge(), ProgressText(run),
                    run.has_certificate()  ? LowerBoundText(run.certificate().auc_lower_bound())
                    : run.caveat().empty() ? ""
                                           : "not certified",
                    run.model()}});
  return view;
}

v1::View ViewOf(const v1::Run& run) {
  v1::View view = BriefViewOf(run);
  if (!run.has_fit()) return view;
  const v1::Fit& fit = run.fit();
  AddSection("Model",
             FactTable({{"learner", fit.description()},
                        {"settings", SettingsAsFlags(fit.settings())},
                        {"monotone", absl::StrJoin(fit.monotone(), ", ")},
                        {"fit", SolverText(fit)},
                        {"tuning", TuningText(run)},
                        {"seed", run.has_certificate() ? "" : std::to_string(run.seed())}}),
             *view.mutable_sections());
  AddCertificateSections(run.certificate(), run.training_bounds(), *view.mutable_sections());
  AddImportanceSection(run.importances(), 5, *view.mutable_sections());
  if (!run.refit_model().empty()) view.add_sections()->set_text(RefitText(run));
  return view;
}

std::string ReportOf(const v1::Run& run, RocCurve curve, RocBand band) {
  const v1::Certificate& certificate = run.certificate();
  const v1::CertifiedData& data = run.data();
  Page page(run.has_certificate() ? "Model certificate" : "Model without a certificate");
  page.Lead(OutcomeOf(run),
            certificate.auc_lower_bound() > 0.5 ? v1::TONE_UNSPECIFIED : v1::TONE_UNSURE);
  page.Warnings(Sentences(run.warnings()));
  if (run.has_certificate()) {
    AddCertifiedCurve(certificate, {"model", std::move(curve), std::move(band)}, page);
    AddEveryBound(run, page);
  }
  page.List("Assumptions", Sentences(certificate.assumptions()));
  constexpr int kMostRows = 100;
  Sections explanation;
  AddImportanceSection(run.importances(), kMostRows, explanation);
  AddCoefficientSection(run.coefficients(), kMostRows, explanation);
  AddToPage(explanation, page);
  page.Heading("Model and input");
  page.Facts({{"File", run.file_name()},
              {"Hold-out file", run.holdout_file_name()},
              {"Data", run.dataset()},
              {"Model", run.fit().description()},
              {"Settings", SettingsAsFlags(run.fit().settings())},
              {"Monotone", absl::StrJoin(run.fit().monotone(), ", ")},
              {"Fit", SolverText(run.fit())},
              {"Tuning", TuningText(run)},
              {"Positive class", data.label() + " = " + data.positive()},
              {"Subject column", data.subject()},
              {"In the file", ClassCountsText(data.positive_count(), data.negative_count())},
              {"Weights", WeightsText(certificate)},
              {"Held out", HeldOutText(certificate)},
              {"Refit", RefitText(run)},
              {"Certified on", run.has_certificate() ? ClassCountsText(certificate.positive_count(),
                                                                       certificate.negative_count())
                                                     : ""},
              {"Seed", std::to_string(run.seed())},
              {"Data digest", data.digest()},
              {"Hold-out file digest", certificate.holdout_digest()},
              {"Held-out lines digest", certificate.holdout_rows().digest()},
              {"Model digest", certificate.model_digest()}});
  if (!run.has_certificate()) return std::move(page).Finish(run.create_time());
  AddToPage(BoundSections(certificate, run.training_bounds()), page);
  std::set<std::string> methods;
  CollectMethods(certificate, methods);
  for (const auto& bound : run.training_bounds()) CollectMethods(bound, methods);
  AddMethodSection(methods, page);
  return std::move(page).Finish(run.create_time());
}

}  // namespace rankbound::server
