#include <cmath>
#include <deque>

#include "core/base/status.h"
#include "core/figure/folds.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"

namespace rankbound::server {
namespace {

class FoldScorers final : public Scorers {
 public:
  FoldScorers(const ScoredRows& rows, std::vector<int> which)
      : rows_(rows), which_(std::move(which)) {}

  absl::Status Add(const CategoryRows& fold, const Limits& limits, Work& work) {
    const ClassCounts counts = CountClasses(rows_, fold.rows);
    if (!counts.has_both()) {
      return Error(absl::StatusCode::kFailedPrecondition,
                   "fold {} has {} positive and {} negative rows, and so no AUC; use fewer folds",
                   Quoted(fold.name), counts.positives, counts.negatives);
    }
    RB_ASSIGN_OR_RETURN(ScoredRows own, rows_.Subset(fold.rows, work));
    own.folds = {};
    Part& part = parts_.emplace_back(Part{fold.name, counts, std::move(own)});
    RB_ASSIGN_OR_RETURN(part.scorers, Scorers::Of(part.rows, which_, limits, work));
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
      estimates.push_back(&part.scorers->pooled(scorer)->estimate());
    }
    FoldTerms terms{asked.kind->range};
    if (asked.is_auc() && rows_.design().is_plain()) terms.standard_error = LeDellError(estimates);
    return MeanOf(folds, fmt::format("mean {} of the folds", folds[0].name), asked, terms);
  }

  absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked,
                                    Delta delta) const override {
    std::vector<Figure> folds;
    for (const Part& part : parts_) {
      RB_ASSIGN_OR_RETURN(folds.emplace_back(),
                          part.scorers->Difference(a, b, asked, delta.Split(parts_.size())));
    }
    const double widest = asked.kind->range.width();
    return MeanOf(folds, "difference", asked, {{-widest, widest}});
  }

  std::vector<Fold> Folds(int scorer) const override {
    std::vector<Fold> folds;
    for (const Part& part : parts_) folds.push_back({part.name, part.counts, part.aucs[scorer]});
    return folds;
  }

  void Remark(ScoredRows& rows) const override {
    NoteDesign(rows);
    rows.notes.push_back(fmt::format(
        "The bound is on the mean true AUC of the {} models that scored the folds. It does not "
        "cover a model that is fitted again on all rows.",
        parts_.size()));
    for (int place = 0; place < std::ssize(which_); ++place) {
      WarnOfDirection(rows.input.scores(which_[place]), Auc(place).value, rows);
    }
    if (rows.input.repeat_count() == 0) return;
    rows.notes.push_back(
        fmt::format("The {} repeats of the cross-validation use the same rows. So the rows are "
                    "counted once, and the approximate interval is as wide as that of one repeat.",
                    rows.input.repeat_count()));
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

  const ScoredRows& rows_;
  std::vector<int> which_;
  std::deque<Part> parts_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Scorers>> ScorersByFold(const ScoredRows& rows,
                                                       const std::vector<int>& which,
                                                       const Limits& limits, Work& work) {
  RB_RETURN_IF_ERROR(work.Reserve(rows.labels.size() * rows.BytesPerRow(), "the folds"));
  RB_ASSIGN_OR_RETURN(const std::vector<CategoryRows> folds,
                      SplitByCategory(rows.folds, "folds", "fold_column", limits));
  auto scorers = std::make_unique<FoldScorers>(rows, which);
  for (const CategoryRows& fold : folds) RB_RETURN_IF_ERROR(scorers->Add(fold, limits, work));
  return scorers;
}

}  // namespace rankbound::server
