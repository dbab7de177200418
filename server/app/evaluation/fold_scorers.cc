#include <cmath>
#include <deque>

#include "core/base/status.h"
#include "server/app/evaluation/auc_figures.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/scorers.h"

namespace rankbound::server {
namespace {

using MaybeError = absl::StatusOr<std::optional<double>>;

void RestateForFolds(Guarantee& guarantee, std::string_view method) {
  Guarantee restated{.method = std::string(method), .kind = guarantee.kind};
  for (size_t index = 0; index < guarantee.assumptions.size(); ++index) {
    const std::string& id = guarantee.assumption_ids[index];
    if (id == assumption::kScorerFixed.id || id == assumption::kScorersFixed.id) continue;
    restated.Assume({{id, guarantee.assumptions[index]}});
    // A bound that holds the sizes fixed does not mind how they were dealt out.
    if (id == assumption::kSubjectsShareOne.id || id == assumption::kSubjectSizeCapId)
      restated.Assume({assumption::kFoldsIgnoreSubjects});
  }
  restated.Assume({assumption::kFoldModels, assumption::kRefitNotCovered});
  guarantee = std::move(restated);
}

// Each of K folds is bounded with delta / K. That needs nothing of how the folds depend on each
// other, and the mean of the bounds then holds for the mean. See docs/sample-bounds.md.
absl::StatusOr<Bound> MeanOfBounds(const std::vector<Figure>& folds, Delta delta, Sides sides) {
  const auto count = static_cast<double>(folds.size());
  Bound mean{{0, 0}};
  for (const Figure& fold : folds) {
    RB_ASSIGN_OR_RETURN(Bound bound, fold.guaranteed(delta.Split(count), sides));
    mean.interval.lower += bound.interval.lower;
    mean.interval.upper += bound.interval.upper;
    mean.guarantee = std::move(bound.guarantee);
  }
  mean.interval = {mean.interval.lower / count, mean.interval.upper / count};
  RestateForFolds(mean.guarantee, "fold-mean/1");
  mean.guarantee.confidence = delta.confidence();
  mean.guarantee.sides = sides;
  return mean;
}

// sqrt(sum of the folds' squared standard errors) / K.
MaybeError ErrorOfIndependentFolds(const std::vector<Figure>& folds, Delta delta) {
  double variance = 0;
  for (const Figure& fold : folds) {
    RB_ASSIGN_OR_RETURN(const auto own, fold.approximate(delta, Sides::kBoth));
    if (own) variance += std::pow(own->standard_error.value_or(0), 2);
  }
  return std::sqrt(variance) / static_cast<double>(folds.size());
}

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

  Figure Auc(int scorer) const override {
    std::vector<Figure> folds;
    for (const Part& part : parts_) folds.push_back(part.aucs[scorer]);
    const bool is_plain = rows_.design().is_plain();
    return MeanOf(folds, "mean AUC of the folds", {0, 1},
                  is_plain ? std::optional(LeDellError(scorer)) : std::nullopt);
  }

  absl::StatusOr<Figure> Difference(int a, int b, Delta delta) const override {
    std::vector<Figure> folds;
    for (const Part& part : parts_) {
      RB_ASSIGN_OR_RETURN(folds.emplace_back(),
                          part.scorers->Difference(a, b, delta.Split(parts_.size())));
    }
    return MeanOf(folds, "difference", {-1, 1}, std::nullopt);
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
                    "counted once, and "
                    "the approximate interval is as wide as that of one repeat.",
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

  // A row's influence is its placement less its fold's AUC, over its class's share of all N rows.
  // The variance is the mean over the folds of the mean squared influence, over N.
  double LeDellError(int scorer) const {
    const ClassCounts all = CountClasses(rows_);
    const auto size = static_cast<double>(all.positives + all.negatives);
    double sum = 0;
    for (const Part& part : parts_) {
      const PairMoments fold = PairMomentsOf(part.scorers->pooled(scorer)->tally());
      sum += (fold.positives * fold.positive_spread * std::pow(size / all.positives, 2) +
              fold.negatives * fold.negative_spread * std::pow(size / all.negatives, 2)) /
             (fold.positives + fold.negatives);
    }
    return std::sqrt(sum / static_cast<double>(parts_.size()) / size);
  }

  Figure MeanOf(const std::vector<Figure>& folds, std::string name, Interval range,
                std::optional<double> ledell_error) const {
    Figure mean{.id = folds[0].id, .name = std::move(name), .obstacle = folds[0].obstacle};
    for (const Figure& fold : folds) mean.value += fold.value;
    mean.value /= static_cast<double>(folds.size());
    if (folds[0].guaranteed) mean.guaranteed = std::bind_front(MeanOfBounds, folds);
    mean.approximate = [=, this, value = mean.value](
                           Delta delta,
                           Sides sides) -> absl::StatusOr<std::optional<Figure::Approximation>> {
      RB_ASSIGN_OR_RETURN(const std::optional<double> error,
                          ledell_error ? ledell_error : ErrorOfIndependentFolds(folds, delta));
      if (!(error > 0)) return std::nullopt;
      const double repeats = std::max<size_t>(1, CountOfDistinct(rows_.repeats));
      Guarantee guarantee = DeLongGuarantee(rows_.design(), delta, sides);
      RestateForFolds(guarantee, ledell_error ? "ledell/1" : "fold-delong/1");
      return NormalApproximation(value, error.value_or(0) * std::sqrt(repeats), range, guarantee,
                                 delta, sides);
    };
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
