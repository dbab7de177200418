#include "core/figure/class_aucs.h"

#include <array>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "core/base/delta.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/bound/multi_stage_bound.h"
#include "core/bound/pair_bet.h"
#include "core/figure/auc.h"
#include "core/figure/class_placements.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// Of rows times scored classes. Beyond it, plain rows get the multi-stage bound, which is quicker.
constexpr double kMostScoresForPairBet = 1.5e6;

constexpr Assumption kRowsOfEachClassFixed = {
    assumption::kClassRowsFixed.id,
    "The figure is about subjects with the same numbers of rows of each class as in this sample. "
    "It says nothing about a kind of subject that the sample lacks."};

Guarantee PromiseOfClasses(std::string_view method, GuaranteeKind kind, const ClassRows& rows,
                           ClassAverage average) {
  Guarantee promise = DesignGuarantee(method, kind, rows.design, *Delta::FromValue(0.5),
                                      Sides::kBoth, {assumption::kScorerFixed});
  promise.Replace(assumption::kClassRowsFixed, kRowsOfEachClassFixed);
  const bool fixes_the_rest =
      kind == GuaranteeKind::kApproximate ? rows.design.is_plain() : FixesMasses(rows.design);
  if (average.is_against_rest && fixes_the_rest) promise.Assume({assumption::kClassSharesOfSample});
  return promise;
}

// The rows of class c as positives, against those of class d, or against all the rest.
struct Contrast {
  std::vector<uint8_t> labels;
  std::vector<double> scores;
  std::vector<double> masses;
  std::optional<Subjects> subjects;
  std::optional<ScorerEstimate> estimate;
  Work::Lease lease;
};

absl::StatusOr<Figure> AucOfContrast(const ClassRows& rows, size_t c, std::optional<size_t> d,
                                     Work& work) {
  const auto contrast = std::make_shared<Contrast>();
  RowDesign design = rows.design;
  const size_t bytes_per_row =
      1 + 2 * sizeof(double) +
      (design.subjects != nullptr ? sizeof(uint64_t) + sizeof(uint32_t) + sizeof(Subjects::Subject)
                                  : 0);
  RB_ASSIGN_OR_RETURN(contrast->lease,
                      work.Borrow(rows.classes.size() * bytes_per_row, "the classes"));
  std::vector<uint64_t> ids;
  for (size_t row = 0; row < rows.classes.size(); ++row) {
    const size_t of_row = rows.classes[row];
    if (of_row != c && of_row != d.value_or(of_row)) continue;
    contrast->labels.push_back(of_row == c);
    contrast->scores.push_back(rows.scores[c][row]);
    if (!design.masses().empty()) contrast->masses.push_back(rows.MassOf(row));
    if (design.subjects != nullptr) ids.push_back(design.subjects->of_rows()[row]);
  }
  design.labels = contrast->labels;
  (design.counts.empty() ? design.weights : design.counts) = contrast->masses;
  if (design.subjects != nullptr) {
    RB_ASSIGN_OR_RETURN(contrast->subjects, Subjects::Group(ids, contrast->labels, work));
    design.subjects = &*contrast->subjects;
  }
  RB_ASSIGN_OR_RETURN(contrast->estimate, ScorerEstimate::Of(contrast->scores, design, work));
  Figure figure = AucFigure(*contrast->estimate);
  // The figure keeps its rows.
  figure.Amend([contrast, is_mixed = !d && !design.has_sampling_weights()](Guarantee& promise) {
    if (is_mixed) promise.Assume({assumption::kClassesAsSampled});
  });
  return figure;
}

// Under caps each AUC is a ratio of its own, so each gets a bound with an equal share of delta.
absl::StatusOr<Bound> MeanOfContrasts(const ClassRows& rows, ClassAverage average, Work& work,
                                      Delta delta, Sides sides) {
  std::vector<std::pair<size_t, std::optional<size_t>>> contrasts;
  for (size_t c = 0; c < rows.class_count(); ++c) {
    if (average.is_against_rest) contrasts.emplace_back(c, std::nullopt);
    for (size_t d = 0; !average.is_against_rest && d < rows.class_count(); ++d) {
      if (d != c) contrasts.emplace_back(c, d);
    }
  }
  const auto count = static_cast<double>(contrasts.size());
  Bound mean{{0, 0}};
  for (const auto& [c, d] : contrasts) {
    RB_ASSIGN_OR_RETURN(const Figure auc, AucOfContrast(rows, c, d, work));
    RB_ASSIGN_OR_RETURN(Bound bound, auc.guaranteed(delta.Split(count), sides));
    mean = {
        {mean.interval.lower + bound.interval.lower, mean.interval.upper + bound.interval.upper},
        std::move(bound.guarantee)};
  }
  mean.interval = {mean.interval.lower / count, mean.interval.upper / count};
  mean.guarantee.method = "multiclass-mean-of-" + mean.guarantee.method;
  mean.guarantee.confidence = delta.confidence();
  return mean;
}

absl::StatusOr<Bound> BetOnClasses(const PairsRecipe& recipe, Work& work, Delta delta,
                                   Sides sides) {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(recipe.bytes, "the classes"));
  const std::unique_ptr<const FixedPairs> pairs = recipe.make();
  const auto interval = [&](Delta both, Sides which) {
    return FromLowerEnds(both, which, [&](bool mirrored, Delta each) {
      return FixedSizesLowerEnd(*pairs, mirrored, each, work);
    });
  };
  absl::StatusOr<Bound> bound = Promising(recipe.promise, interval)(delta, sides);
  RB_RETURN_IF_ERROR(work.Check());
  return bound;
}

// Under c's scores, a row of d weighs the weight of A(c, d) over the mass of its class.
std::unique_ptr<const FixedPairs> PairsOfClasses(const ClassRows& rows, ClassAverage average) {
  const PairWeights weights(rows, average);
  std::vector<uint8_t> labels(rows.classes.size());
  std::vector<double> masses(labels.size());
  RowDesign design = rows.design;
  design.labels = labels;
  design.weights = masses;
  std::vector<PairTerms> parts;
  for (const size_t c : weights.scored()) {
    for (size_t row = 0; row < labels.size(); ++row) {
      const size_t d = rows.classes[row];
      labels[row] = d == c;
      masses[row] = (d == c ? 1 : weights(c, d)) / weights.masses()[d];
    }
    parts.push_back(PairTermsOf(design, rows.scores[c]));
  }
  return std::make_unique<MeanOfPairs>(std::move(parts));
}

Figure::Approximate ApproximateOfClasses(const ClassRows& rows, ClassAverage average,
                                         const ClassPlacements& placements) {
  const RowDesign& design = rows.design;
  const std::optional<double> error = placements.StandardError(
      average.is_against_rest && !design.is_plain() && rows.class_weights.empty());
  if (!error) return nullptr;
  const std::string_view method = design.subjects != nullptr ? "clustered-multiclass-delong/1"
                                  : design.is_plain()        ? "multiclass-delong/1"
                                                             : "weighted-multiclass-delong/1";
  const auto interval = [value = placements.Mean(), error = *error](Delta delta, Sides sides) {
    return NormalInterval(value, error, delta, sides);
  };
  return Approximating(PromiseOfClasses(method, GuaranteeKind::kApproximate, rows, average),
                       interval, error);
}

}  // namespace

std::optional<PairsRecipe> RecipeOfClasses(const ClassRows& rows, ClassAverage average) {
  std::optional<PairsRecipe> recipe =
      BlankRecipe(rows.design, average.only ? 1 : rows.class_count());
  if (!recipe) return recipe;
  recipe->make = std::bind_front(PairsOfClasses, rows, average);
  recipe->promise =
      PromiseOfClasses("multiclass-pair-bet/1", GuaranteeKind::kFiniteSample, rows, average);
  return recipe;
}

absl::StatusOr<Figure> AucOfClasses(const ClassRows& rows, ClassAverage average, Work& work) {
  // Where rows were sampled by class, the rest is no sample of one population.
  if (average.only && average.is_against_rest && rows.class_weights.empty())
    return AucOfContrast(rows, *average.only, std::nullopt, work);

  const PairWeights weights(rows, average);
  const double scores = std::reduce(weights.masses().begin(), weights.masses().end()) *
                        static_cast<double>(weights.scored().size());
  const bool has_stages = rows.design.is_plain() && scores > kMostScoresForPairBet;
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(rows.classes.size() * (kPlacementBytesPerRow + 2 * sizeof(double)),
                  "the classes"));
  std::vector<ClassPlacements> tables = {{rows, weights}};
  for (const bool mirrored : {false, true}) {
    if (has_stages) tables.emplace_back(rows, weights, /*border=*/1, mirrored);
  }
  for (const size_t c : weights.scored()) {
    RB_RETURN_IF_ERROR(work.Check());
    RB_RETURN_IF_ERROR(CheckScores(rows.scores[c]));
    const std::vector<uint32_t> order = AscendingOrder(rows.scores[c]);
    ParallelFor(tables.size(), [&](size_t table) { tables[table].AddScoresOf(c, order); });
  }

  Figure figure{.id = "auc",
                .value = tables[0].Mean(),
                .approximate = ApproximateOfClasses(rows, average, tables[0])};
  if (has_stages) {
    const std::array stages = {tables[1].Stages(), tables[2].Stages()};
    figure.guaranteed =
        Promising(PromiseOfClasses("multi-stage/1", GuaranteeKind::kFiniteSample, rows, average),
                  [stages](Delta delta, Sides sides) {
                    return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
                      return MultiStageLowerEnd(stages[mirrored], each);
                    });
                  });
  } else if (std::optional<PairsRecipe> recipe = RecipeOfClasses(rows, average)) {
    figure.guaranteed = std::bind_front(BetOnClasses, *std::move(recipe), std::ref(work));
  } else {
    figure.guaranteed = std::bind_front(MeanOfContrasts, rows, average, std::ref(work));
  }
  return Unless(rows.design.WhyNoGuarantee(), std::move(figure));
}

}  // namespace rankbound
