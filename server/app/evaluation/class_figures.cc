#include "server/app/evaluation/class_figures.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/figure/class_aucs.h"
#include "core/figure/folds.h"
#include "core/table/text.h"
#include "server/app/evaluation/fold_scorers.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/segments.h"

namespace rankbound::server {
namespace {

absl::Status CheckOptionsOfClasses(const WeightingOptions& options) {
  if (options.max_positive_weight || options.max_positive_subject_rows) {
    return InvalidArgument(
        "with `class_scores` no class is the positive one; leave out `{}`, and give one cap for "
        "all",
        options.max_positive_weight ? "max_positive_weight" : "max_positive_subject_rows");
  }
  if (options.sampled_by_class && (options.subjects_weigh_equally || options.max_subject_rows)) {
    return InvalidArgument(
        "with `class_scores`, `sampled_by_class=true` cannot be combined with `{}`; give the "
        "largest weight that any row could have had as `max_weight`",
        options.max_subject_rows ? "max_subject_rows" : "weigh_equally=subjects");
  }
  return absl::OkStatus();
}

// Empty unless the rows were sampled by class.
absl::StatusOr<std::vector<double>> WeightsOfClasses(const ScoredRows& rows) {
  if (!rows.weighting_options.sampled_by_class) return std::vector<double>();
  std::vector<double> weights(rows.scores.size());
  for (size_t row = 0; row < rows.weights.size(); ++row) {
    double& first = weights[rows.classes.codes[row]];
    if (first == 0) first = rows.weights[row];
    // Such as 1 / 0.3 in single and in double precision.
    constexpr double kRounding = 1e-6;
    if (std::abs(rows.weights[row] - first) <= kRounding * first) continue;
    return InvalidArgument(
        "`sampled_by_class=true` says that all rows of a class weigh the same, but rows of {} "
        "weigh "
        "{} and {}; give the largest weight that any row could have had as `max_weight`",
        Quoted(rows.classes.names[rows.classes.codes[row]]), first, rows.weights[row]);
  }
  return weights;
}

// FAILED_PRECONDITION if a class has no mass. `what` names the rows.
absl::StatusOr<ClassRows> ClassRowsOf(const ScoredRows& rows, std::string_view what) {
  ClassRows of_classes{rows.scores, rows.classes.codes, rows.design()};
  RB_ASSIGN_OR_RETURN(of_classes.class_weights, WeightsOfClasses(rows));
  const std::vector<double> masses = of_classes.MassesByClass();
  const auto lacking = std::ranges::find(masses, 0);
  if (lacking == masses.end()) return of_classes;
  return Error(absl::StatusCode::kFailedPrecondition,
               "{} has no row of the class {}{}, and so no AUC", what,
               Quoted(rows.classes.names[lacking - masses.begin()]),
               !rows.weights.empty()  ? " with a weight above 0"
               : !rows.counts.empty() ? " with a count above 0"
                                      : "");
}

// Each row is a positive of its own class.
ClassCounts AsPositives(ClassCounts counts) { return {counts.positives + counts.negatives, 0}; }

// The AUCs of some rows of several classes: of all rows together, or the mean over their folds.
class ClassSample : public std::enable_shared_from_this<ClassSample> {
 public:
  struct Part {
    std::string name;
    ClassCounts counts;
    ClassRows rows;
  };

  // The rows and the work must outlive it and its figures.
  static absl::StatusOr<std::shared_ptr<ClassSample>> Of(const ScoredRows& rows,
                                                         const Limits& limits, Work& work) {
    const auto sample = std::make_shared<ClassSample>(rows, work);
    RB_ASSIGN_OR_RETURN(ClassRows all, ClassRowsOf(rows, "the sample"));
    if (rows.folds.empty()) {
      sample->parts_.push_back({.rows = std::move(all)});
      return sample;
    }
    RB_ASSIGN_OR_RETURN(sample->lease_,
                        work.Borrow(rows.labels.size() * rows.BytesPerRow(), "the folds"));
    RB_ASSIGN_OR_RETURN(const std::vector<CategoryRows> folds,
                        SplitByCategory(rows.folds, "folds", "fold_column", limits));
    for (const CategoryRows& fold : folds) RB_RETURN_IF_ERROR(sample->Add(fold));
    return sample;
  }

  ClassSample(const ScoredRows& rows, Work& work) : rows_(rows), work_(work) {}

  std::span<const Part> folds() const {
    return rows_.folds.empty() ? std::span<const Part>() : parts_;
  }

  // `of_folds` gets the folds' own figures.
  absl::StatusOr<Figure> Auc(ClassAverage average, std::vector<Figure>* of_folds = nullptr) const {
    std::vector<Figure> aucs;
    for (const Part& part : parts_) {
      RB_ASSIGN_OR_RETURN(const Figure auc, AucOfClasses(part.rows, average, work_));
      aucs.push_back(Remembering(auc));
    }
    if (rows_.folds.empty()) return aucs.front();
    const size_t repeats = std::max<size_t>(1, CountOfDistinct(rows_.repeats));
    Figure mean = MeanOverFolds(aucs, {.repeats = static_cast<double>(repeats)});
    if (Figure::Guaranteed bet = ForwardBet(average)) mean.guaranteed = std::move(bet);
    // The figure keeps the folds' rows.
    mean.Amend([folds = shared_from_this()](Guarantee&) {});
    if (of_folds != nullptr) *of_folds = std::move(aucs);
    return mean;
  }

  Figure::Guaranteed ForwardBet(ClassAverage average) const {
    if (!rows_.forward) return nullptr;
    std::vector<std::optional<PairsRecipe>> recipes;
    for (const Part& part : parts_) recipes.push_back(RecipeOfClasses(part.rows, average));
    return BetOnForwardFolds(recipes, work_);
  }

 private:
  absl::Status Add(const CategoryRows& fold) {
    const std::string what = "fold " + Quoted(fold.name);
    // Sealing would refuse some missing classes, in words that are meant for two.
    ScoredRows& own = of_folds_.emplace_back(rows_.Select(fold.rows));
    RB_RETURN_IF_ERROR(ClassRowsOf(own, what).status());
    own.weighting = rows_.weighting;
    RB_RETURN_IF_ERROR(own.Seal(work_));
    RB_ASSIGN_OR_RETURN(ClassRows rows, ClassRowsOf(own, what));
    parts_.push_back({fold.name, AsPositives(CountClasses(own)), std::move(rows)});
    return absl::OkStatus();
  }

  const ScoredRows& rows_;
  Work& work_;
  Work::Lease lease_;
  std::deque<ScoredRows> of_folds_;
  std::vector<Part> parts_;
};

absl::Status AddEachClass(const ClassSample& sample, Question question, ScoredRows& rows,
                          v1::EvaluateResponse& response) {
  std::vector<int64_t> sizes(rows.scores.size());
  int64_t total = 0;
  for (size_t row = 0; row < rows.labels.size(); ++row) {
    if (!rows.repeats.empty() && rows.repeats.codes[row] != rows.repeats.codes[0]) continue;
    const auto count = rows.counts.empty() ? 1 : static_cast<int64_t>(rows.counts[row]);
    sizes[rows.classes.codes[row]] += count;
    total += count;
  }
  question.delta = question.delta.Among(sizes.size(), "classes");
  for (size_t place = 0; place < sizes.size(); ++place) {
    RB_ASSIGN_OR_RETURN(const Figure auc, sample.Auc({.is_against_rest = true, .only = place}));
    v1::Segment& segment = *response.add_classes();
    segment.set_name(rows.classes.names[place]);
    SetCounts({sizes[place], total - sizes[place]}, segment);
    RB_RETURN_IF_ERROR(AssessAucInto(auc, question, segment));
    WarnOfDirection(rows.input.scores(static_cast<int>(place)), auc.value, rows);
  }
  return absl::OkStatus();
}

// A segment that lacks a class gets no figures.
absl::Status AddSegmentsOfClasses(const ScoredRows& rows, ClassAverage average,
                                  const Question& question, std::optional<Gate> gini_gate,
                                  const Limits& limits, Work& work,
                                  v1::EvaluateResponse& response) {
  const auto assess = [&](const ScoredRows& part, const Question& asked,
                          v1::Segment& segment) -> absl::Status {
    RB_ASSIGN_OR_RETURN(const auto sample, ClassSample::Of(part, limits, work));
    RB_ASSIGN_OR_RETURN(const Figure auc, sample->Auc(average));
    return AssessAucInto(auc, asked, segment, gini_gate);
  };
  RB_ASSIGN_OR_RETURN(*response.mutable_segments(),
                      AssessSegments(rows, question, assess, limits, work));
  for (v1::Segment& segment : *response.mutable_segments()) {
    SetCounts(AsPositives({segment.positive_count(), segment.negative_count()}), segment);
  }
  return absl::OkStatus();
}

void NoteClasses(ClassAverage average, ScoredRows& rows) {
  rows.notes.push_back(fmt::format(
      "The range of each class is for its AUC against all other classes{}.",
      rows.weights.empty() ? ", and assumes that rows were sampled without regard to their class"
                           : ""));
  rows.notes.emplace_back(
      average.is_against_rest
          ? "The AUC is the mean, over the classes, of each one's AUC against the rest."
          : "The AUC is the mean over all pairs of classes, whatever their sizes (Hand and Till's "
            "definition).");
  NoteDesign(rows);
}

}  // namespace

absl::StatusOr<Figure> MeasureClasses(ScoredRows& rows, v1::Average average,
                                      const Question& question, Work& work,
                                      v1::EvaluateResponse& response, const Limits& limits,
                                      std::optional<Gate> gini_gate) {
  RB_RETURN_IF_ERROR(CheckOptionsOfClasses(rows.weighting_options));
  const ClassAverage mean{.is_against_rest = average == v1::AVERAGE_OVR};
  RB_ASSIGN_OR_RETURN(const auto sample, ClassSample::Of(rows, limits, work));
  RB_RETURN_IF_ERROR(AddEachClass(*sample, question, rows, response));
  std::vector<Figure> folds;
  RB_ASSIGN_OR_RETURN(Figure auc, sample->Auc(mean, &folds));
  auc.name = mean.is_against_rest ? "one-against-the-rest AUC" : "one-against-one AUC";
  NoteClasses(mean, rows);
  for (size_t place = 0; place < folds.size(); ++place) {
    v1::Segment& segment = *response.add_folds();
    segment.set_name(sample->folds()[place].name);
    SetCounts(sample->folds()[place].counts, segment);
    RB_RETURN_IF_ERROR(AssessAucInto(
        folds[place], {question.delta.Among(folds.size(), "folds"), question.sides}, segment));
  }
  if (!folds.empty()) {
    NoteFolds(folds.size(), "AUC", sample->ForwardBet(mean) != nullptr, rows);
    auc.name = fmt::format("mean {} of the folds", auc.name);
  }
  RB_RETURN_IF_ERROR(AddSegmentsOfClasses(rows, mean, question, gini_gate, limits, work, response));
  return auc;
}

}  // namespace rankbound::server
