#include "server/app/evaluation/remarks.h"

#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound::server {

void NoteDesign(ScoredRows& rows) {
  if (!rows.weights.empty()) {
    rows.notes.emplace_back(
        "No guarantee applies to sampling weights: the AUC is weighted, and every interval is "
        "approximate.");
  }
  if (const Subjects* subjects = rows.grouped_subjects.get()) {
    rows.notes.push_back(fmt::format("The AUC weighs the {} subjects equally, not the rows.",
                                     WithCommas(subjects->all().size())));
    if (subjects->mixed_count() > 0) {
      rows.notes.push_back(fmt::format(
          "Subjects with rows of both classes: {}. Each of them weighs half in each class.",
          WithCommas(subjects->mixed_count())));
    }
  }
}

void WarnOfScorer(const std::string& name, const ScorerEstimate& estimate, ScoredRows& rows) {
  const size_t groups = estimate.tally().groups().size();
  if (estimate.auc() < 0.5) {
    rows.warnings.push_back(
        fmt::format("The AUC of {} is below one half. The direction is never guessed: check "
                    "`positive`, or use `lower_is_positive=true`.",
                    Quoted(name)));
  }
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
