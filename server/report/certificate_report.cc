#include "server/report/certificate_report.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

constexpr int kCertificateDecimals = 4;

bool IsLeadingTerm(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "holdout_auc",        "deviation",      "empirical_gibbs_risk", "divergence",
      "log_term",           "empirical_loss", "complexity",           "rademacher_average",
      "sampling_deviation", "confidence",     "positive_subjects",    "negative_subjects"};
  return std::find(std::begin(kNames), std::end(kNames), name) != std::end(kNames);
}

std::string TermValueText(double value) {
  const bool is_count = value == std::round(value) && std::abs(value) < 1e15;
  return is_count ? WithCommas(value) : fmt::format("{:.4g}", value);
}

v1::TextTable CertificateFacts(const v1::Certificate& certificate) {
  const v1::CertifiedData& data = certificate.data();
  TextRows rows = {
      {"method", fmt::format("{}, seed {}", certificate.method(), certificate.plan().seed())},
      {"rows", fmt::format("{} positive ({} = {}) and {} negative",
                           WithCommas(certificate.positive_count()), data.label(), data.positive(),
                           WithCommas(certificate.negative_count()))},
      {"terms", TermsText(certificate.terms(), /*leading_only=*/true)},
      {"delta", TermsText(certificate.delta_spent())}};
  for (auto& row : RankCriterionFacts(certificate)) rows.push_back(std::move(row));
  rows.push_back({"data", data.digest()});
  rows.push_back({"hold-out", certificate.holdout_digest()});
  rows.push_back({"model", certificate.model_digest()});
  return FactTable(rows);
}

void AddTrainingBounds(const std::string& note, const TrainingBounds& bounds, Sections& sections) {
  if (note.empty()) return;
  TextRows rows = {{"Method", "AUC at least", "", "Terms"}};
  for (const v1::TrainingBound& bound : bounds) {
    rows.push_back({bound.method(), LowerBoundText(bound.auc_lower_bound()),
                    bound.beats_chance() ? "" : "no better than chance",
                    TermsText(bound.terms(), /*leading_only=*/true)});
  }
  std::string heading = "Bounds on the training rows";
  if (!bounds.empty()) {
    heading += fmt::format(" ({} counted)",
                           ClassCountsText(bounds[0].positive_count(), bounds[0].negative_count()));
  }
  AddSection(heading, HeadedTable(WithoutEmptyColumns(rows)), sections).set_text(note);
}

}  // namespace

std::string SummaryOf(const v1::Certificate& certificate) {
  const double bound = certificate.auc_lower_bound();
  const bool held_out = certificate.has_holdout_auc();
  const int decimals = bound >= 0.995 ? 4 : 3;
  return fmt::format(
      "With {} confidence the true AUC is at least {} (guaranteed{}). It is {} on {} {} rows.",
      Percent(certificate.confidence()), RoundedDown(bound, decimals),
      bound > 0.5 ? "" : ", but no better than chance",
      Rounded(held_out ? certificate.holdout_auc() : certificate.training_auc(), decimals),
      WithCommas(static_cast<double>(certificate.positive_count()) + certificate.negative_count()),
      held_out ? "held-out" : "training");
}

std::string LowerBoundText(double bound) { return RoundedDown(bound, kCertificateDecimals); }

std::string TermsText(const google::protobuf::RepeatedPtrField<v1::Term>& terms,
                      bool leading_only) {
  std::vector<std::string> parts;
  for (const v1::Term& term : terms) {
    if (leading_only && !IsLeadingTerm(term.name())) continue;
    parts.push_back(term.name() + " " + TermValueText(term.value()));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

void AddCertificateSections(const v1::Certificate& certificate, const TrainingBounds& bounds,
                            Sections& sections) {
  if (certificate.method().empty()) return;
  v1::Section& section = AddSection("Certificate", CertificateFacts(certificate), sections);
  if (!certificate.assumptions().empty()) section.set_text("The guarantee assumes:");
  *section.mutable_items() = certificate.assumptions();
  AddTrainingBounds(certificate.training_bounds_note(), bounds, sections);
}

TextRows RankCriterionFacts(const v1::Certificate& certificate) {
  if (!certificate.has_rank_criterion()) return {};
  const v1::RankCriterionBound& criterion = certificate.rank_criterion();
  TextRows rows = {{"W_phi", fmt::format("at least {} for phi = {} ({} on these rows)",
                                         LowerBoundText(criterion.lower_bound()), criterion.phi(),
                                         Rounded(criterion.empirical(), kCertificateDecimals))}};
  if (criterion.has_uniform()) {
    rows.push_back({"", fmt::format("at least {} from the training rows alone ({})",
                                    LowerBoundText(criterion.uniform().lower()),
                                    criterion.uniform().method())});
  }
  if (criterion.has_corollary_7()) {
    const v1::Corollary7& corollary = criterion.corollary_7();
    rows.push_back({"Corollary 7",
                    fmt::format("excess {:.4g}, conditions {}. {}", corollary.excess(),
                                corollary.conditions_met() ? "met" : "not met", corollary.note())});
  }
  return rows;
}

}  // namespace rankbound::server
