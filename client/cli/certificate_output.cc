#include "client/cli/certificate_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "client/cli/output.h"

namespace rankbound::cli {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

// Without `names`, every term.
std::string TermsInWords(const google::protobuf::RepeatedPtrField<v1::Term>& terms,
                         std::initializer_list<std::string_view> names = {}) {
  std::vector<std::string> parts;
  for (const v1::Term& term : terms) {
    if (names.size() > 0 && std::find(names.begin(), names.end(), term.name()) == names.end()) {
      continue;
    }
    parts.push_back(fmt::format("{} {:.4g}", term.name(), term.value()));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

void AddRankCriterion(const v1::RankCriterionBound& criterion, TextRows& rows) {
  rows.push_back({"W_phi", fmt::format("at least {} for phi = {} ({:.4f} on these rows)",
                                       FormatLowerBound(criterion.lower_bound()), criterion.phi(),
                                       criterion.empirical())});
  if (criterion.has_uniform()) {
    rows.push_back({"", fmt::format("at least {} from the training rows alone ({})",
                                    FormatLowerBound(criterion.uniform().lower()),
                                    criterion.uniform().method())});
  }
  if (criterion.has_corollary_7()) {
    const v1::Corollary7& corollary = criterion.corollary_7();
    rows.push_back({"Corollary 7",
                    fmt::format("excess {:.4g}, conditions {}. {}", corollary.excess(),
                                corollary.conditions_met() ? "met" : "not met", corollary.note())});
  }
}

}  // namespace

std::string FormatLowerBound(double bound) {
  return fmt::format("{:.4f}", std::floor(bound * 1e4) / 1e4);
}

void PrintCertificate(const v1::Certificate& certificate) {
  if (certificate.method().empty()) return;
  const v1::CertifiedData& data = certificate.data();
  TextRows rows = {
      {"method", fmt::format("{}, seed {}", certificate.method(), certificate.plan().seed())},
      {"rows", fmt::format("{} positive ({} = {}) and {} negative", certificate.positive_count(),
                           data.label(), data.positive(), certificate.negative_count())},
      {"terms",
       TermsInWords(certificate.terms(),
                    {"holdout_auc", "deviation", "empirical_gibbs_risk", "divergence", "log_term",
                     "empirical_loss", "rademacher_average", "sampling_deviation", "confidence",
                     "positive_subjects", "negative_subjects"})},
      {"delta", TermsInWords(certificate.delta_spent())}};
  if (certificate.has_rank_criterion()) AddRankCriterion(certificate.rank_criterion(), rows);
  rows.push_back({"data", data.digest()});
  if (!certificate.holdout_digest().empty())
    rows.push_back({"hold-out", certificate.holdout_digest()});
  if (!certificate.model_digest().empty()) rows.push_back({"model", certificate.model_digest()});
  for (int index = 0; index < certificate.assumptions_size(); ++index) {
    rows.push_back({index == 0 ? "assumes" : "", certificate.assumptions(index)});
  }
  PrintLine("\nCertificate");
  PrintTable(rows, "  ");
}

void PrintTrainingBounds(const v1::Certificate& certificate,
                         const google::protobuf::RepeatedPtrField<v1::TrainingBound>& bounds) {
  if (certificate.training_bounds_note().empty()) return;
  PrintLine();
  TextRows rows;
  for (const v1::TrainingBound& bound : bounds) {
    rows.push_back(
        {bound.method(), "AUC >= " + FormatLowerBound(bound.auc_lower_bound()),
         bound.beats_chance() ? "" : "no better than chance",
         TermsInWords(bound.terms(), {"empirical_loss", "complexity", "confidence",
                                      "empirical_gibbs_risk", "divergence", "log_term"})});
  }
  if (!bounds.empty()) {
    PrintLine(fmt::format("Bounds on the training rows ({} positive and {} negative counted)",
                          bounds[0].positive_count(), bounds[0].negative_count()));
    PrintTable(rows, "  ");
  }
  PrintTable({{certificate.training_bounds_note()}}, bounds.empty() ? "" : "  ");
}

}  // namespace rankbound::cli
