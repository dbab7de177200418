#include "server/app/evaluation/remarks.h"

#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound::server {

void NoteDesign(ScoredRows& rows) {
  const RowDesign design = rows.design();
  if (const std::optional<Obstacle> obstacle = design.WhyNoGuarantee();
      obstacle && !obstacle->remedy.empty()) {
    rows.warnings.push_back(
        fmt::format("Every interval is approximate. For a guarantee, {}.", obstacle->remedy));
  }
  if (!rows.found_design.empty()) {
    rows.notes.emplace_back(
        "If a column was taken for what it is not, name it with the option \"ignore\".");
  }
  if (design.weighting.weights == Weighting::Weights::kByClass) {
    rows.notes.emplace_back(
        "The weights are the same within each class, so they change neither the AUC nor its "
        "bounds. They do change the prevalence, and with it any precision.");
  }
  const Subjects* subjects = design.subjects;
  if (subjects != nullptr && !design.weighting.subjects_weigh_equally) {
    rows.notes.push_back(fmt::format(
        "This is the usual AUC, in which every row of the {} subjects counts{}.",
        WithCommas(subjects->all().size()), rows.weights.empty() ? " equally" : " by its weight"));
  } else if (subjects != nullptr) {
    rows.notes.push_back(fmt::format("The AUC weighs the {} subjects equally, not the rows.",
                                     WithCommas(subjects->all().size())));
  }
}

void WarnOfDirection(const std::string& name, double auc, ScoredRows& rows) {
  if (auc >= 0.5) return;
  const bool is_one_of_several = rows.scores.size() > 1 && rows.classes.empty();
  rows.warnings.push_back(
      fmt::format("The AUC of {} is below 0.5, so its scores may point the wrong way. rankbound "
                  "never reverses them for you: check {}.",
                  Quoted(name),
                  !rows.classes.empty() ? "`class_scores`"
                  : is_one_of_several   ? "`positive`, or name it in `lower_is_positive_for`"
                                        : "`positive`, or use `lower_is_positive=true`"));
}

void WarnOfScorer(const std::string& name, const ScorerEstimate& estimate, ScoredRows& rows) {
  const size_t groups = estimate.tally().groups().size();
  WarnOfDirection(name, estimate.auc(), rows);
  if (groups == 1) {
    rows.warnings.push_back(fmt::format("Every row has the same {}.", Quoted(name)));
  } else if (groups == 2 && estimate.tally().groups()[0].positives > 0 &&
             estimate.tied_share() > 0 && estimate.tally().groups()[1].positives > 0) {
    rows.warnings.push_back(fmt::format(
        "{} takes only two values. If it is a predicted class, use the score it was cut from.",
        Quoted(name)));
  }
}

}  // namespace rankbound::server
