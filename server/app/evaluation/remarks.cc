#include "server/app/evaluation/remarks.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "server/report/phrases.h"

namespace rankbound::server {

namespace {

const char* NameOfLeadingFigure(const ScoredRows& rows) {
  return rows.lacks_a_horizon() ? "concordance" : "AUC";
}

}  // namespace

void NoteDesign(ScoredRows& rows) {
  const RowDesign design = rows.design();
  if (const std::optional<Obstacle> obstacle = design.WhyNoGuarantee();
      obstacle && !obstacle->remedy.empty()) {
    rows.warnings.push_back(
        fmt::format("Every interval is approximate. For a guarantee, {}.", obstacle->remedy));
  }
  if (const std::optional<Obstacle> obstacle = design.WhyNoGuaranteeAcrossClasses();
      obstacle && design.allows_guarantee()) {
    rows.notes.push_back(obstacle->caveat + ", such as a precision.");
  }
  if (!rows.found_design.empty()) {
    rows.notes.emplace_back(
        "If a column was taken for what it is not, name it with the option \"ignore\".");
  }
  if (design.weighting.weights == Weighting::Weights::kByClass && rows.times.empty()) {
    rows.notes.emplace_back(
        !rows.classes.empty()
            ? "The weights are the same within each class, so they only set how the other classes "
              "are mixed in an AUC against the rest."
            : "The weights are the same within each class, so they change neither the AUC nor its "
              "bounds. They do change the prevalence, and with it any precision.");
  }
  const Subjects* subjects = design.subjects;
  if (subjects != nullptr && !design.weighting.subjects_weigh_equally) {
    rows.notes.push_back(
        fmt::format("This is the usual {}, in which every row of the {} subjects counts{}.",
                    NameOfLeadingFigure(rows), WithCommas(subjects->all().size()),
                    rows.weights.empty() ? " equally" : " by its weight"));
  } else if (subjects != nullptr) {
    rows.notes.push_back(fmt::format("The {} weighs the {} subjects equally, not the rows.",
                                     NameOfLeadingFigure(rows),
                                     WithCommas(subjects->all().size())));
  }
}

void NoteCensoring(ScoredRows& rows) {
  if (rows.times.empty()) return;
  int64_t censored = 0;
  for (size_t row = 0; row < rows.times.size(); ++row)
    censored += rows.horizon ? rows.IsCensoredEarly(row) : rows.events[row] == 0;
  rows.input.set_censored_rows(censored);
  const std::string all = CountText(std::ssize(rows.times), "row");
  if (!rows.horizon) {
    rows.input.add_findings(fmt::format("An event was seen in {} of {}.",
                                        WithCommas(std::ssize(rows.times) - censored), all));
    rows.notes.emplace_back(
        "The concordance is Harrell's C. Of the pairs of rows in which one is known to have had "
        "its event first, it is the share that the scores put in that order.");
    return;
  }
  rows.input.set_horizon(*rows.horizon);
  std::string finding =
      fmt::format("A row is positive if its event came by time {}.", Brief(*rows.horizon));
  if (censored > 0) {
    finding += fmt::format(
        " The follow-up of {} of {} ended before then, which Kaplan-Meier weights allow for.",
        WithCommas(censored), all);
    rows.notes.emplace_back(
        "The counts of positive and negative rows leave out the rows whose follow-up ended before "
        "the horizon. The figures allow for those rows, and so do not follow from the counts.");
  }
  rows.input.add_findings(finding + " The horizon does not apply to a concordance.");
  constexpr int64_t kFewRowsLeft = 20;
  if (const int64_t left = CountClasses(rows).negatives; left < kFewRowsLeft && censored > left) {
    rows.warnings.push_back(fmt::format(
        "Only {} reached the horizon with no event, so the approximate intervals are unreliable. "
        "An earlier `horizon` has more.",
        CountText(left, "row")));
  }
}

void NoteUnmatchedRows(ScoredRows& rows) {
  if (!rows.join) return;
  const int64_t unlabelled = rows.join->rows_without_labels;
  const int64_t unscored = std::ssize(rows.join->labels_without_rows);
  rows.input.set_unmatched_rows(unlabelled);
  rows.input.set_unmatched_labels(unscored);
  if (unlabelled + unscored == 0) return;
  rows.input.add_findings(fmt::format("The join leaves out {} with no label and {} with no score.",
                                      CountText(unlabelled, "scored row"),
                                      CountText(unscored, "label")));
  if (unlabelled == 0) return;
  rows.warnings.push_back(fmt::format(
      "No label was found for {}, starting with the id {}. The figures are only about the rows "
      "that have one, and are biased if getting a label depends on the score or the outcome.",
      CountText(unlabelled, "scored row"), Quoted(rows.join->first_id_without_label)));
}

void WarnOfDirection(const std::string& name, double auc, ScoredRows& rows) {
  if (auc >= 0.5) return;
  const bool is_one_of_several = rows.scores.size() > 1 && rows.classes.empty();
  const bool is_named = std::ranges::count(rows.input.lower_is_positive_for(), name) > 0;
  rows.warnings.push_back(
      fmt::format("The {} of {} is below 0.5, so its scores may point the wrong way. rankbound "
                  "never reverses them for you: check {}.",
                  NameOfLeadingFigure(rows), Quoted(name),
                  !rows.classes.empty()            ? "`class_scores`"
                  : rows.input.lower_is_positive() ? "`positive`, or leave out `lower_is_positive`"
                  : is_named          ? "`positive`, or take it out of `lower_is_positive_for`"
                  : is_one_of_several ? "`positive`, or name it in `lower_is_positive_for`"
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
