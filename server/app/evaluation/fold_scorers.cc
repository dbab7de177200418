#include "server/app/evaluation/fold_scorers.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/figure/folds.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"

namespace rankbound::server {
namespace {

class FoldScorers final : public Scorers {
 public:
  FoldScorers(const ScoredRows& rows, std::vector<int> which, Work& work)
      : rows_(rows), which_(std::move(which)), work_(work) {}

  absl::Status Add(const CategoryRows& fold, const Limits& limits) {
    const ClassCounts counts = CountClasses(rows_, fold.rows);
    if (!counts.has_both()) {
      return Error(absl::StatusCode::kFailedPrecondition,
                   "fold {} has {} positive and {} negative rows, and so no AUC; use fewer folds",
                   Quoted(fold.name), counts.positives, counts.negatives);
    }
    RB_ASSIGN_OR_RETURN(ScoredRows own, rows_.Subset(fold.rows, work_));
    own.folds = {};
    Part& part = parts_.emplace_back(Part{fold.name, counts, std::move(own)});
    RB_ASSIGN_OR_RETURN(part.scorers, Scorers::Of(part.rows, which_, limits, work_));
    for (int scorer = 0; scorer < std::ssize(which_); ++scorer) {
      part.aucs.push_back(Remembering(part.scorers->Auc(scorer)));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Figure> Measure(int scorer, const AskedFigure& asked) const override {
    std::vector<Figure> folds;
    std::vector<const ScorerEstimate*> estimates;
    for (const Part& part : parts_) {
      RB_ASSIGN_OR_RETURN(folds.emplace_back(), asked.is_auc()
                                                    ? part.aucs[scorer]
                                                    : part.scorers->Measure(scorer, asked));
      if (const Scorer* pooled = part.scorers->pooled(scorer))
        estimates.push_back(&pooled->estimate());
    }
    FoldTerms terms{asked.kind->range};
    if (asked.is_auc() && rows_.design().is_plain() && !estimates.empty())
      terms.standard_error = LeDellError(estimates);
    Figure mean = MeanOf(folds, fmt::format("mean {} of the folds", folds[0].name), asked, terms);
    if (const Figure auc{.guaranteed = ForwardBet(asked, scorer)}; auc.guaranteed)
      mean.guaranteed = (asked.is_auc() ? auc : GiniOf(auc)).guaranteed;
    return mean;
  }

  absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked,
                                    Delta delta) const override {
    std::vector<Figure> folds;
    for (const Part& part : parts_) {
      RB_ASSIGN_OR_RETURN(folds.emplace_back(),
                          part.scorers->Difference(a, b, asked, delta.Split(parts_.size())));
    }
    const double widest = asked.kind->range.width();
    Figure mean = MeanOf(folds, "difference", asked, {{-widest, widest}});
    if (const Figure lead{.guaranteed = ForwardBet(asked, a, b)}; lead.guaranteed)
      mean.guaranteed = Rescaled(lead, "", "", widest, 0).guaranteed;
    return mean;
  }

  std::vector<Fold> Folds(int scorer) const override {
    std::vector<Fold> folds;
    for (const Part& part : parts_) folds.push_back({part.name, part.counts, part.aucs[scorer]});
    return folds;
  }

  void Remark(ScoredRows& rows) const override {
    NoteDesign(rows);
    NoteFolds(parts_.size(), parts_[0].aucs[0].name, ForwardBet({}, 0) != nullptr, rows);
    for (int place = 0; place < std::ssize(which_); ++place) {
      WarnOfDirection(rows.input.scores(which_[place]), Auc(place).value, rows);
    }
  }

 private:
  struct Part {
    std::string name;
    ClassCounts counts;
    ScoredRows rows;
    std::unique_ptr<Scorers> scorers;
    std::vector<Figure> aucs;
  };

  Figure MeanOf(const std::vector<Figure>& folds, std::string name, const AskedFigure& asked,
                FoldTerms terms) const {
    terms.repeats = std::max<size_t>(1, CountOfDistinct(rows_.repeats));
    terms.takes_the_prevalence_of_a_fold =
        asked.kind->has(FigureKind::kUsesPrevalence) && !asked.terms.prevalence;
    Figure mean = MeanOverFolds(folds, terms);
    mean.name = std::move(name);
    return mean;
  }

  // For the AUC of scorer `a`, less that of `b` if there is one. Empty where it does not apply.
  Figure::Guaranteed ForwardBet(const AskedFigure& asked, int a,
                                std::optional<int> b = std::nullopt) const {
    if (!rows_.forward || !asked.follows_the_auc()) return nullptr;
    std::vector<std::optional<PairsRecipe>> recipes;
    for (const Part& part : parts_) {
      const std::vector<ScoreColumn>& scores = part.rows.scores;
      recipes.push_back(
          RecipeOfScorers(part.rows.design(), scores[which_[a]],
                          b ? std::span(scores[which_[*b]]) : std::span<const double>()));
    }
    return BetOnForwardFolds(recipes, work_);
  }

  const ScoredRows& rows_;
  std::vector<int> which_;
  Work& work_;
  std::deque<Part> parts_;
};

}  // namespace

void NoteFolds(size_t folds, std::string_view figure, bool has_forward_bet, ScoredRows& rows) {
  rows.notes.push_back(fmt::format(
      "The bound is on the mean true {} of the {} models that scored the folds. It does "
      "not cover a model that is fitted again on all rows.",
      figure, folds));
  if (has_forward_bet) {
    rows.notes.emplace_back(
        "As was stated, no model saw its own fold or a later one. The bounds on the mean AUC and "
        "Gini rely on that, and do not hold for an ordinary cross-validation.");
  } else if (folds > 1 && rows.design().allows_guarantee()) {
    rows.notes.push_back(
        rows.forward
            ? "Each fold is bounded separately, as in an ordinary cross-validation. The narrower "
              "bound for forward folds does not cover sampling weights, capped or equally weighted "
              "subjects, event times, or counts of more than two million rows."
            : fmt::format(
                  "Each model may have learned from all other folds, so the folds' errors can move "
                  "together. No guarantee for every learner can then be much less than {:.1f} "
                  "times "
                  "as wide as the approximate interval, which is the square root of the number of "
                  "folds. If each model is fitted on earlier folds only, the option \"forward\" "
                  "gives a narrower one.",
                  std::sqrt(static_cast<double>(folds) /
                            static_cast<double>(std::max<int64_t>(1, rows.input.repeat_count())))));
  }
  if (rows.input.repeat_count() == 0) return;
  rows.notes.push_back(
      fmt::format("The {} repeats of the cross-validation use the same rows. So the rows are "
                  "counted once, and the approximate interval is as wide as that of one repeat.",
                  rows.input.repeat_count()));
}

absl::StatusOr<std::unique_ptr<Scorers>> ScorersByFold(const ScoredRows& rows,
                                                       const std::vector<int>& which,
                                                       const Limits& limits, Work& work) {
  RB_RETURN_IF_ERROR(work.Reserve(rows.labels.size() * rows.BytesPerRow(), "the folds"));
  RB_ASSIGN_OR_RETURN(const std::vector<CategoryRows> folds,
                      SplitByCategory(rows.folds, "folds", "fold_column", limits));
  auto scorers = std::make_unique<FoldScorers>(rows, which, work);
  for (const CategoryRows& fold : folds) RB_RETURN_IF_ERROR(scorers->Add(fold, limits));
  return scorers;
}

}  // namespace rankbound::server
