#include "core/drift/shift_test.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/auc.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// Half, or more where that still leaves the smaller table its part of the training rows. With
// subjects it must not depend on how their rows fall between the tables.
double ShareToHoldOut(const Examples& stacked) {
  const auto newer = static_cast<size_t>(std::ranges::count(stacked.is_positive, 1));
  const auto smaller = static_cast<double>(std::min(newer, stacked.is_positive.size() - newer));
  return stacked.subject ? 0.5 : std::max(0.5, 1 - kMostShiftTrainingRows / (2 * smaller));
}

absl::StatusOr<Split> SplitTables(const Examples& stacked, uint64_t seed, Work& work) {
  absl::StatusOr<Split> split =
      SplitRows(stacked, {.holdout_share = ShareToHoldOut(stacked), .seed = seed}, work);
  if (!absl::IsInvalidArgument(split.status())) return split;
  return InvalidArgument(
      "one of the tables has too few {} to train on some and hold out others; add rows",
      stacked.subject ? "subjects" : "rows");
}

// The share of all pairs of rows, one from each table, that lie within one subject.
double ShareOfPairsWithinSubjects(const RowDesign& design) {
  if (design.subjects == nullptr) return 0;
  std::vector<std::array<double, 2>> by_subject(design.subjects->all().size());
  std::array<double, 2> totals = {0, 0};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    by_subject[design.subjects->of_rows()[row]][design.labels[row]] += design.weights[row];
    totals[design.labels[row]] += design.weights[row];
  }
  double within = 0;
  for (const auto [in_baseline, in_newer] : by_subject) within += in_baseline * in_newer;
  return within / (totals[0] * totals[1]);
}

}  // namespace

double LeastTotalVariation(double auc) { return std::max(0.0, 1 - std::sqrt(2 * (1 - auc))); }

void SpeakOfTables(const RowDesign& design, Guarantee& guarantee) {
  guarantee.Replace(assumption::kRows, assumption::kRowsOfTables);
  guarantee.Replace(assumption::kClassRowsFixed, assumption::kTableRowsFixed);
  guarantee.Replace({assumption::kWeightCapId},
                    {assumption::kWeightCapId,
                     fmt::format("No row could have weighed more than {}, as was stated.",
                                 Brief(design.weighting.class_scale[0]))});
}

absl::Status ShiftTest::TakeOutColumns(const RowSet& training, const ShiftOptions& options,
                                       Examples& stacked, Work& work) {
  RB_ASSIGN_OR_RETURN(const std::vector<ColumnNature> natures,
                      ScreenColumns(stacked.columns, training, options.accepted, work));
  std::vector<Column> kept;
  std::vector<std::string> names;
  for (size_t place = 0; place < natures.size(); ++place) {
    Column& column = stacked.columns[place];
    names.push_back(column.name);
    if (natures[place] != ColumnNature::kOrdinary)
      screened_.emplace_back(column.name, natures[place]);
    if (!DiffersByConstruction(natures[place])) kept.push_back(std::move(column));
  }
  stacked.columns = std::move(kept);
  if (!stacked.columns.empty()) return absl::OkStatus();
  return InvalidArgument(
      "no column is left to compare, since ids and dates are left out and the tables share only "
      "{}; "
      "to compare one all the same, name it with `feature`",
      QuotedList(names));
}

absl::StatusOr<std::unique_ptr<ShiftTest>> ShiftTest::Run(Examples& stacked,
                                                          const ShiftOptions& options, Work& work) {
  std::unique_ptr<ShiftTest> test(new ShiftTest);
  RB_ASSIGN_OR_RETURN(const Split split, SplitTables(stacked, options.seed, work));
  RB_RETURN_IF_ERROR(test->TakeOutColumns(split.training, options, stacked, work));
  RB_ASSIGN_OR_RETURN(test->ranking_, RankByTable(stacked, split, options.seed, work));
  RB_RETURN_IF_ERROR(
      test->holdout_.Settle(stacked, split.holdout, options.weighting, options.obstacle, work));
  const RowDesign& design = test->holdout_.design();
  RB_ASSIGN_OR_RETURN(test->estimate_,
                      ScorerEstimate::Of(test->ranking_.holdout_scores, design, work));
  Figure auc = AucFigure(*test->estimate_);
  auc.Amend([&design](Guarantee& guarantee) {
    guarantee.Replace(assumption::kScorerFixed, assumption::kOptionsFixed);
    SpeakOfTables(design, guarantee);
  });
  if (design.has_sampling_weights() && !options.weighting.max_weight && !options.obstacle)
    auc.obstacle.remedy = "give the largest weight that any row could have had as `max_weight`";
  test->auc_ = Remembering(std::move(auc));
  return test;
}

Figure ShiftTest::TotalVariation() const {
  // Two rows of one subject are not independent draws, so such a pair may be won for nothing.
  const double within = ShareOfPairsWithinSubjects(holdout_.design());
  Figure figure{.id = "total_variation",
                .name = "total variation distance",
                .value = LeastTotalVariation(auc_.value - within),
                .obstacle = auc_.obstacle,
                .less_is_better = true};
  if (!auc_.guaranteed) return figure;
  figure.guaranteed = [within, of_auc = auc_.guaranteed](Delta delta, Sides) {
    absl::StatusOr<Bound> bound = of_auc(delta, Sides::kBoth);
    if (!bound.ok()) return bound;
    bound->interval = {LeastTotalVariation(bound->interval.lower - within), 1};
    bound->guarantee.method = "total-variation/1";
    bound->guarantee.sides = Sides::kLower;
    return bound;
  };
  return figure;
}

}  // namespace rankbound
