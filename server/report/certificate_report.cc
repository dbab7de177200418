#include "server/report/certificate_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

constexpr int kCertificateDecimals = 4;

v1::TextTable CertificateFacts(const v1::Certificate& certificate) {
  const v1::CertifiedData& data = certificate.data();
  TextRows rows = {
      {"method", fmt::format("{}, seed {}{}", certificate.method(), certificate.plan().seed(),
                             certificate.plan().seed_was_drawn() ? " (drawn at random)" : "")},
      {"rows", fmt::format("{} positive ({} = {}) and {} negative",
                           WithCommas(certificate.positive_count()), data.label(), data.positive(),
                           WithCommas(certificate.negative_count()))},
      {"held out", HeldOutText(certificate)},
      {"weights", WeightsText(certificate)}};
  for (auto& row : RankCriterionFacts(certificate)) rows.push_back(std::move(row));
  rows.push_back({"data", data.digest()});
  rows.push_back({"hold-out file", certificate.holdout_digest()});
  rows.push_back({"model", certificate.model_digest()});
  return FactTable(rows);
}

// Empty if the certificate is itself one of these bounds, or there are none.
std::string TrainingBoundsLine(const v1::Certificate& certificate, const TrainingBounds& bounds) {
  const auto pac_bayes = std::find_if(
      bounds.begin(), bounds.end(),
      [](const v1::TrainingBound& bound) { return bound.method().starts_with("pac-bayes/"); });
  if (pac_bayes == bounds.end() || pac_bayes->method() == certificate.method()) return "";
  if (!pac_bayes->beats_chance())
    return "A second bound, from the training rows alone, is too weak to say anything here. That "
           "is common, and the certificate does not rest on it.";
  return fmt::format(
      "A second bound, from the training rows alone, shows that the AUC{} is at least {}. Such "
      "bounds "
      "are usually weaker, and the certificate does not rest on it.",
      HeldFixedText(pac_bayes->assumption_ids()), RoundedDown(pac_bayes->auc_lower_bound()));
}

std::string PeriodSentence(const v1::Certificate& certificate) {
  const v1::HeldOutRows& rows = certificate.holdout_rows();
  if (!rows.has_later_than()) return "";
  return fmt::format(
      " This is about {} {} after {} and up to {}, and about no later time.",
      certificate.data().subject().empty() ? "rows with" : "subjects that first appear with",
      Quoted(certificate.data().holdout_by_time()), rows.later_than(), rows.until());
}

}  // namespace

std::string SummaryOf(const v1::Certificate& certificate, bool is_in_doubt) {
  const double bound = certificate.auc_lower_bound();
  const bool held_out = certificate.has_holdout_auc();
  const int decimals = bound >= 0.995 ? 4 : 3;
  return fmt::format(
      "With {} confidence the true AUC{} is at least {} ({}). It is {} on {} {} rows{}.{}{}",
      Percent(certificate.confidence()), HeldFixedText(certificate.assumption_ids()),
      RoundedDown(bound, decimals),
      is_in_doubt   ? "so the certificate says"
      : bound > 0.5 ? "guaranteed"
                    : "guaranteed, but no better than chance",
      Rounded(held_out ? certificate.holdout_auc() : certificate.training_auc(), decimals),
      WithCommas(static_cast<double>(certificate.positive_count()) + certificate.negative_count()),
      held_out ? "held-out" : "training",
      certificate.data().has_weight() ? ", with their weights" : "", PeriodSentence(certificate),
      FindingsText(certificate.data()));
}

std::string FindingsText(const v1::CertifiedData& data) {
  std::string text =
      DroppedRowsText(data.dropped_rows(), data.positive_count() + data.negative_count());
  for (const std::string& finding : data.findings()) text += " " + OnOneLine(finding);
  return text;
}

std::string LowerBoundText(double bound) { return RoundedDown(bound, kCertificateDecimals); }

std::string HeldOutText(const v1::Certificate& certificate) {
  if (certificate.plan().basis() != v1::BASIS_HOLDOUT_SPLIT) return "";
  const std::string share = fmt::format("{:.4g}%", 100 * certificate.plan().holdout());
  const bool by_subject = !certificate.data().subject().empty();
  if (!certificate.holdout_rows().has_later_than())
    return share + (by_subject ? " of the subjects" : " of each class");
  return fmt::format("the latest {} of the {}, less any that tie with a training row's time", share,
                     by_subject ? "subjects" : "rows");
}

std::string WeightsText(const v1::Certificate& certificate) {
  return certificate.data().has_weight() ? "from the column " + Quoted(certificate.data().weight())
                                         : "";
}

void AddCertificateSections(const v1::Certificate& certificate, const TrainingBounds& bounds,
                            Sections& sections) {
  if (certificate.method().empty()) return;
  v1::Section& section = AddSection("Certificate", CertificateFacts(certificate), sections);
  if (!certificate.assumptions().empty()) section.set_text("The guarantee assumes:");
  *section.mutable_items() = certificate.assumptions();
  if (const std::string line = TrainingBoundsLine(certificate, bounds); !line.empty())
    sections.Add()->set_text(line);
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
