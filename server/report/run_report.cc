#include "server/report/run_report.h"

#include <fmt/core.h>

#include "absl/strings/ascii.h"
#include "proto/text/settings_flags.h"
#include "server/report/certificate_report.h"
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

void AddEveryBound(const v1::Run& run, Page& page) {
  const v1::Certificate& certificate = run.certificate();
  const double auc =
      certificate.has_holdout_auc() ? certificate.holdout_auc() : certificate.training_auc();
  IntervalPlot plot{.rows = {{"certificate", auc, {certificate.auc_lower_bound(), 1}}},
                    .reference = 0.5};
  TextRows rows = {{"Method", "AUC at least", "Terms"},
                   {certificate.method() + " (the certificate)",
                    LowerBoundText(certificate.auc_lower_bound()), TermsText(certificate.terms())}};
  for (const v1::TrainingBound& bound : run.training_bounds()) {
    if (bound.method() == certificate.method()) continue;
    plot.rows.push_back({bound.method(), auc, {bound.auc_lower_bound(), 1}});
    rows.push_back({bound.method(),
                    LowerBoundText(bound.auc_lower_bound()) +
                        (bound.beats_chance() ? "" : " (no better than chance)"),
                    TermsText(bound.terms())});
  }
  page.Heading("Bounds");
  page.Figure(plot, "Where each bound puts the true AUC. The line marks chance.");
  page.Table(rows);
  page.Paragraph(certificate.training_bounds_note());
  page.Facts(RankCriterionFacts(certificate));
}

}  // namespace

std::string SummaryOf(const v1::Run& run) {
  if (!run.done()) {
    return fmt::format("{} is {}: {} done.", run.name(), StateWord(run), ProgressText(run));
  }
  if (run.has_error()) return "The run made no model: " + run.error().message();
  return SummaryOf(run.certificate());
}

v1::View BriefViewOf(const v1::Run& run) {
  v1::View view;
  view.set_badge(StateWord(run));
  if (run.state() == v1::RUN_STATE_SUCCEEDED) view.set_tone(v1::TONE_GOOD);
  if (run.state() == v1::RUN_STATE_FAILED) view.set_tone(v1::TONE_BAD);
  *view.mutable_overview() = HeadedTable(
      {{"State", "Done", "AUC at least", "Model"},
       {view.badge(), ProgressText(run),
        run.has_certificate() ? LowerBoundText(run.certificate().auc_lower_bound()) : "",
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
                        {"fit", SolverText(fit)},
                        {"tuning", TuningText(run)}}),
             *view.mutable_sections());
  AddCertificateSections(run.certificate(), run.training_bounds(), *view.mutable_sections());
  return view;
}

std::string ReportOf(const v1::Run& run, RocCurve curve, RocBand band) {
  const v1::Certificate& certificate = run.certificate();
  const v1::CertifiedData& data = certificate.data();
  Page page("Model certificate");
  page.Lead(SummaryOf(certificate),
            certificate.auc_lower_bound() > 0.5 ? v1::TONE_UNSPECIFIED : v1::TONE_UNSURE);
  page.Warnings(Sentences(run.warnings()));
  AddCertifiedCurve(certificate, {"model", std::move(curve), std::move(band)}, page);
  AddEveryBound(run, page);
  page.List("Assumptions", Sentences(certificate.assumptions()));
  page.Heading("Model and input");
  page.Facts({{"File", run.file_name()},
              {"Hold-out file", run.holdout_file_name()},
              {"Data", run.dataset()},
              {"Model", run.fit().description()},
              {"Settings", SettingsAsFlags(run.fit().settings())},
              {"Fit", SolverText(run.fit())},
              {"Tuning", TuningText(run)},
              {"Positive class", data.label() + " = " + data.positive()},
              {"Subject column", data.subject()},
              {"In the file", ClassCountsText(data.positive_count(), data.negative_count())},
              {"Certified on",
               ClassCountsText(certificate.positive_count(), certificate.negative_count())},
              {"Seed", std::to_string(certificate.plan().seed())},
              {"Delta spent on", TermsText(certificate.delta_spent())},
              {"Data digest", data.digest()},
              {"Hold-out file digest", certificate.holdout_digest()},
              {"Held-out lines digest", certificate.holdout_rows().digest()},
              {"Model digest", certificate.model_digest()}});
  std::set<std::string> methods;
  CollectMethods(certificate, methods);
  for (const auto& bound : run.training_bounds()) CollectMethods(bound, methods);
  AddMethodSection(methods, page);
  return std::move(page).Finish(run.create_time());
}

}  // namespace rankbound::server
