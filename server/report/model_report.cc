#include "server/report/model_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "server/report/bound_details.h"
#include "server/report/certificate_report.h"
#include "server/report/explanation_report.h"
#include "server/report/phrases.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

bool IsOfAClass(const v1::CertifyResponse& response) {
  return !response.scorers().empty() && !response.certificate().has_caller_scores();
}

std::string StepText(const v1::CertifiedScorer& scorer) {
  if (!scorer.has_threshold()) return "";
  return fmt::format(" {} {:.7g}", scorer.rising() ? ">" : "<=", scorer.threshold());
}

v1::TextTable BestScorers(const v1::CertifyResponse& response) {
  constexpr int kMostShown = 10;
  TextRows rows = {{"Scorer", "AUC", "At least"}};
  for (int index = 0; index < std::min(response.scorers_size(), kMostShown); ++index) {
    const v1::CertifiedScorer& scorer = response.scorers(index);
    rows.push_back({scorer.column() + StepText(scorer), Rounded(scorer.auc(), 4),
                    LowerBoundText(scorer.auc_lower_bound())});
  }
  return HeadedTable(rows);
}

void AddTrainingSection(const v1::Model& model, Sections& sections) {
  const v1::TrainingRecord& training = model.training();
  // The time of an import is not when the model was made.
  TextRows rows = {{"date", model.run().empty() ? "" : TimeAsText(model.create_time()) + " UTC"}};
  if (model.has_training()) {
    rows.push_back({"file", training.file_name()});
    rows.push_back(
        {"trained on", ClassCountsText(training.positive_count(),
                                       training.row_count() - training.positive_count())});
    rows.push_back({"positive class", training.label() + " = " + training.positive()});
    rows.push_back({"monotone", absl::StrJoin(training.monotone(), ", ")});
  }
  if (v1::TextTable facts = FactTable(rows); !facts.rows().empty())
    AddSection("Training", std::move(facts), sections);
}

}  // namespace

bool IsCertified(const v1::Model& model) {
  return model.has_certificate() && model.certificate().model_digest() == model.digest();
}

std::string SummaryOf(const v1::Model& model) {
  if (!model.has_certificate() && model.training().refitted()) {
    return model.description() +
           ". No row was left to test it on, so nothing is guaranteed about its AUC. Certify it on "
           "new rows.";
  }
  if (!model.has_certificate() && !model.training().caveat().empty())
    return fmt::format("{}. It is not certified. {}.", model.description(),
                       model.training().caveat());
  if (!model.has_certificate()) return model.description() + ". It has no certificate.";
  if (!IsCertified(model)) {
    return model.description() + ". The certificate in its file is for a different model.";
  }
  return fmt::format("{}. {}{}", model.description(), SummaryOf(model.certificate()),
                     model.certificate_imported()
                         ? " So its file says; verify the certificate to check that."
                         : "");
}

std::string SummaryOf(const v1::CertifyResponse& response) {
  const std::string text = SummaryOf(response.certificate()) + GateLines(response.figures());
  if (!IsOfAClass(response)) return text;
  const v1::CertifiedScorer& best = response.scorers(0);
  return fmt::format("The best {} is {}{}. {}", best.has_threshold() ? "stump" : "scorer",
                     Quoted(best.column()), StepText(best), text);
}

std::string SummaryOf(const v1::VerifyCertificateResponse& response) {
  if (!response.verified()) {
    return "Not verified: the certificate does not follow from this model and this data.";
  }
  if (response.is_in_doubt()) {
    return fmt::format(
        "The figures follow from this model and this data, but this release would not guarantee "
        "them; "
        "the warnings say why. {}",
        SummaryOf(response.certificate(), /*is_in_doubt=*/true));
  }
  return fmt::format(
      "Verified: the model{} and the data are the certified ones, and every figure agrees within "
      "{:f}. {}",
      response.certificate().has_caller_scores() ? "'s file" : "", response.tolerance(),
      SummaryOf(response.certificate()));
}

v1::View BriefViewOf(const v1::Model& model) {
  const double bound = model.certificate().auc_lower_bound();
  const std::string at_least = IsCertified(model) ? LowerBoundText(bound) : "";
  v1::View view;
  *view.mutable_overview() =
      HeadedTable({{"AUC at least", "Confidence", "Description"},
                   {at_least, IsCertified(model) ? Percent(model.certificate().confidence()) : "",
                    model.description()}});
  if (!IsCertified(model)) {
    view.set_badge(model.training().refitted()         ? "refitted, not certified"
                   : model.training().caveat().empty() ? "no certificate"
                                                       : "not certified");
  } else if (model.certificate_imported()) {
    view.set_badge(fmt::format("AUC at least {}, as imported", at_least));
  } else {
    view.set_badge("AUC at least " + at_least);
    if (bound > 0.5) view.set_tone(v1::TONE_GOOD);
  }
  if (IsCertified(model) && bound <= 0.5) {
    view.mutable_badge()->append(", no better than chance");
    view.set_tone(v1::TONE_UNSURE);
  }
  if (IsCertified(model) && model.has_external_model())
    view.mutable_badge()->append(", by the caller's scores");
  if (!model.warnings().empty()) {
    view.mutable_badge()->append(", with " + CountText(model.warnings_size(), "warning"));
    view.set_tone(v1::TONE_UNSURE);
  }
  return view;
}

v1::View ViewOf(const v1::Model& model) {
  v1::View view = BriefViewOf(model);
  constexpr int kMostRows = 100;
  Sections& sections = *view.mutable_sections();
  AddTrainingSection(model, sections);
  if (IsCertified(model))
    AddCertificateSections(model.certificate(), model.training_bounds(), sections);
  AddImportanceSection(model.importances(), kMostRows, sections);
  AddCoefficientSection(model.coefficients(), kMostRows, sections);
  return view;
}

std::string BoundDetailsOf(const v1::Model& model) {
  return IsCertified(model) ? BoundDetailsOf(model.certificate(), model.training_bounds()) : "";
}

std::string DetailsOf(const v1::CertifyResponse& response) {
  Sections sections;
  if (IsOfAClass(response)) {
    AddSection("These bounds all hold at once", BestScorers(response), sections);
  }
  AddCertificateSections(response.certificate(), response.training_bounds(), sections);
  return SectionsAsText(sections);
}

}  // namespace rankbound::server
