#include "server/report/certificate_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include <vector>
#include "core/base/status.h"
#include "core/table/text.h"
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
  for (auto& row : CallerScoresFacts(certificate)) rows.push_back(std::move(row));
  rows.push_back({"data", data.digest()});
  rows.push_back({"training table", certificate.caller_scores().training().digest()});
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
  if (!certificate.data().date_column().empty()) {
    return fmt::format(
        " The rows were split at random, so this is about rows from the same period of {} as the "
        "training rows, and about no later time.",
        Quoted(certificate.data().date_column()));
  }
  if (!rows.has_later_than()) return "";
  return fmt::format(
      " This is about {} {} after {} and up to {}, and about no later time.",
      certificate.data().subject().empty() ? "rows with" : "subjects that first appear with",
      Quoted(certificate.data().holdout_by_time()), rows.later_than(), rows.until());
}

std::string ComparedColumnsText(const v1::TrainingCheck& check) {
  constexpr int kMostNamed = 3;
  if (check.column_count() > kMostNamed) return CountText(check.column_count(), "column");
  return QuotedList(std::vector<std::string>(check.columns().begin(), check.columns().end()));
}

// What was found, in clauses.
std::string TrainingCheckText(const v1::TrainingCheck& check) {
  std::vector<std::string> found;
  if (!check.id_column().empty())
    found.push_back(fmt::format("no {} is in both tables", Quoted(check.id_column())));
  if (!check.subject_column().empty())
    found.push_back(fmt::format("no {} is in both tables", Quoted(check.subject_column())));
  if (check.column_count() == 0) return fmt::format("{}", fmt::join(found, ", and "));
  found.push_back(
      fmt::format("{} equal{} a training row in {}",
                  check.repeated_rows() == 0 ? "no row" : CountText(check.repeated_rows(), "row"),
                  check.repeated_rows() > 1 ? "" : "s", ComparedColumnsText(check)));
  if (check.repeated_rows() > 0 && check.recognisable_share() < 0.5 && check.id_column().empty()) {
    found.push_back(fmt::format(
        "only {}% of the training rows differ from all others there, so a copy of one of the rest "
        "would go unnoticed",
        RoundedDown(100 * check.recognisable_share(), 0)));
  }
  return fmt::format("{}", fmt::join(found, ", and "));
}

std::string CallerScoresSentences(const v1::Certificate& certificate) {
  if (!certificate.has_caller_scores()) return "";
  const v1::CallerScores& scores = certificate.caller_scores();
  const std::string source =
      certificate.model_digest().empty()
          ? " The scores are the caller's, and the certificate names no model."
          : " The scores are the caller's: rankbound did not run the model, and takes on trust "
            "that it gave them.";
  if (!scores.has_training()) {
    return source +
           " No training table was given, so nothing checks that the model never saw these rows.";
  }
  return fmt::format("{} The rows were compared with the {} that the caller gave: {}.", source,
                     CountText(scores.training().row_count(), "training row"),
                     TrainingCheckText(scores.training()));
}

// The best of several score columns was picked on its rows, but not trained there.
const char* KindOfRows(const v1::Certificate& certificate) {
  if (certificate.has_holdout_auc()) return "held-out rows";
  return std::ranges::count(certificate.assumption_ids(), assumption::kListFixed.id) > 0
             ? "rows"
             : "training rows";
}

// If the rows that repeat are copies, the AUC of all rows is too high.
std::string WithoutRepeatsClause(const v1::Certificate& certificate, int decimals) {
  if (!certificate.has_auc_without_repeats()) return "";
  return fmt::format(", and {} without those that repeat",
                     Rounded(certificate.auc_without_repeats(), decimals));
}

}  // namespace

TextRows CallerScoresFacts(const v1::Certificate& certificate) {
  if (!certificate.has_caller_scores()) return {};
  const v1::CallerScores& scores = certificate.caller_scores();
  const v1::TrainingCheck& check = scores.training();
  const bool skips_subjects =
      !certificate.data().subject().empty() && check.subject_column().empty();
  return {{"scores", fmt::format("the caller's, from the column {}{}", Quoted(scores.column()),
                                 scores.lower_is_positive() ? ", where lower is positive" : "")},
          {"checked", scores.has_training() ? TrainingCheckText(check) : ""},
          {"not checked",
           std::string("that the model gave these scores, ") +
               (!scores.has_training() ? "and that it never saw these rows"
                : skips_subjects       ? "that the training table is all that it saw, and that the "
                                         "subjects are new"
                                       : "and that the training table is all that it saw")}};
}

std::string SummaryOf(const v1::Certificate& certificate, bool is_in_doubt) {
  const double bound = certificate.auc_lower_bound();
  const bool held_out = certificate.has_holdout_auc();
  const int decimals = bound >= 0.995 ? 4 : 3;
  return fmt::format(
      "With {} confidence the true AUC{} is at least {} ({}). It is {} on {} {}{}{}.{}{}{}",
      Percent(certificate.confidence()), HeldFixedText(certificate.assumption_ids()),
      RoundedDown(bound, decimals),
      is_in_doubt   ? "so the certificate says"
      : bound > 0.5 ? "guaranteed"
                    : "guaranteed, but no better than chance",
      Rounded(held_out ? certificate.holdout_auc() : certificate.training_auc(), decimals),
      WithCommas(static_cast<double>(certificate.positive_count()) + certificate.negative_count()),
      KindOfRows(certificate), certificate.data().has_weight() ? ", with their weights" : "",
      WithoutRepeatsClause(certificate, decimals), PeriodSentence(certificate),
      CallerScoresSentences(certificate), FindingsText(certificate.data()));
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
