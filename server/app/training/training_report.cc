#include "server/app/training/training_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/rounding.h"
#include "core/interval/roc_band.h"
#include "proto/text/settings_flags.h"
#include "server/report/page.h"

namespace rankbound::server {
namespace {

std::string TermList(const google::protobuf::RepeatedPtrField<v1::Term>& terms) {
  std::vector<std::string> parts;
  for (const v1::Term& term : terms)
    parts.push_back(fmt::format("{} {:.4g}", term.name(), term.value()));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string ClassCounts(int64_t positives, int64_t negatives) {
  return fmt::format("{} positive, {} negative", WithCommas(positives), WithCommas(negatives));
}

void AddCurve(const Certified& certified, Page& page) {
  constexpr int kBandSteps = 200;
  const v1::Certificate& certificate = certified.certificate;
  RocPlot::Series series{.name = "model", .curve = certified.roc};
  std::string caption = certificate.has_holdout_auc()
                            ? "The ROC curve on the held-out rows."
                            : "The ROC curve on the training rows, which flatter the model.";
  if (const auto& sample = certified.independent_holdout) {
    const Delta delta = Delta::FromConfidence(certificate.confidence()).value();
    series.band = GuaranteedBand(*sample, RocOf(*sample), delta, kBandSteps);
    caption += fmt::format(" The band, taken by itself, holds the true curve with {} confidence.",
                           Percent(certificate.confidence()));
  }
  page.Heading("ROC curve");
  page.Figure(RocPlot{{std::move(series)}}, caption);
}

void AddBounds(const v1::Run& run, Page& page) {
  const v1::Certificate& certificate = run.certificate();
  const double auc =
      certificate.has_holdout_auc() ? certificate.holdout_auc() : certificate.training_auc();
  IntervalPlot plot{.rows = {{"certificate", auc, {certificate.auc_lower_bound(), 1}}},
                    .reference = 0.5};
  Page::Rows rows = {
      {"Method", "AUC at least", "Terms"},
      {certificate.method() + " (the certificate)", RoundedDown(certificate.auc_lower_bound(), 4),
       TermList(certificate.terms())}};
  for (const v1::TrainingBound& bound : run.training_bounds()) {
    if (bound.method() == certificate.method()) continue;
    plot.rows.push_back({bound.method(), auc, {bound.auc_lower_bound(), 1}});
    rows.push_back({bound.method(),
                    RoundedDown(bound.auc_lower_bound(), 4) +
                        (bound.beats_chance() ? "" : " (no better than chance)"),
                    TermList(bound.terms())});
  }
  page.Heading("Bounds");
  page.Figure(plot, "Where each bound puts the true AUC. The line marks chance.");
  page.Table(rows);
  page.Paragraph(certificate.training_bounds_note());
  if (!certificate.has_rank_criterion()) return;
  const v1::RankCriterionBound& criterion = certificate.rank_criterion();
  page.Paragraph(fmt::format("Together with the certificate, W_phi is at least {} for phi = {}.",
                             RoundedDown(criterion.lower_bound(), 4), criterion.phi()));
}

}  // namespace

std::string TrainingReport(const v1::Run& run, const Certified& certified) {
  const v1::Certificate& certificate = run.certificate();
  const v1::CertifiedData& data = certificate.data();
  Page page("Model certificate");
  page.Lead(run.summary(), certificate.auc_lower_bound() > 0.5 ? Tone::kNeutral : Tone::kUnsure);
  page.List("Warnings", {run.warnings().begin(), run.warnings().end()});
  AddCurve(certified, page);
  AddBounds(run, page);
  page.List("Assumptions", {certificate.assumptions().begin(), certificate.assumptions().end()});
  page.Heading("Model and input");
  page.Facts({{"Model", run.fit().description()},
              {"Settings", SettingsAsFlags(run.fit().settings())},
              {"Solver", fmt::format("{} iterations on {} rows, {}", run.fit().iterations(),
                                     WithCommas(run.fit().training_rows()),
                                     run.fit().converged() ? "converged" : "not converged")},
              {"Positive class", data.label() + " = " + data.positive()},
              {"Subject column", data.subject()},
              {"Rows in the file", ClassCounts(data.positive_count(), data.negative_count())},
              {"Rows certified on",
               ClassCounts(certificate.positive_count(), certificate.negative_count())},
              {"Seed", std::to_string(certificate.plan().seed())},
              {"Delta spent on", TermList(certificate.delta_spent())},
              {"Data digest", data.digest()},
              {"Hold-out file digest", certificate.holdout_digest()},
              {"Held-out lines digest", certificate.holdout_rows().digest()},
              {"Model digest", certificate.model_digest()}});
  return std::move(page).Finish();
}

}  // namespace rankbound::server
