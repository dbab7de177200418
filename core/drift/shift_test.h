#ifndef RANKBOUND_CORE_DRIFT_SHIFT_TEST_H_
#define RANKBOUND_CORE_DRIFT_SHIFT_TEST_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/assumptions.h"
#include "core/drift/column_screen.h"
#include "core/drift/shift_ranker.h"
#include "core/drift/stacked_rows.h"
#include "core/figure/figure.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

namespace assumption {
inline constexpr Assumption kRowsOfTables = {
    "independent-rows-of-tables",
    "Each table's rows are independent draws from one population, and independent of the other "
    "table's."};
inline constexpr Assumption kTableRowsFixed = {
    "subject-table-rows-fixed",
    "The figure is about subjects with the same numbers of rows in each table as these. It says "
    "nothing about a kind of subject that the tables lack."};
}  // namespace assumption

struct ShiftOptions {
  uint64_t seed = 0;
  WeightingOptions weighting;
  std::optional<Obstacle> obstacle;
  std::vector<std::string> accepted;  // Columns that are compared whatever they look like.
};

// The two-sample test of docs/drift.md: a ranker learns to tell two tables apart on some of their
// rows, and its AUC is bounded on the others.
class ShiftTest {
 public:
  // Takes the columns that differ by construction out of `stacked`. A subject's rows stay on one
  // side of the split. `work` must outlive the result, and the result its figures.
  static absl::StatusOr<std::unique_ptr<ShiftTest>> Run(Examples& stacked,
                                                        const ShiftOptions& options, Work& work);

  // The columns that are not ordinary, whether or not they were taken out.
  const std::vector<std::pair<std::string, ColumnNature>>& screened() const { return screened_; }
  const ShiftRanking& ranking() const { return ranking_; }

  // The ranker's AUC. It works out each bound once.
  const Figure& auc() const { return auc_; }
  // A floor under the total variation distance between the two populations. Its bound is read from
  // the two-sided one of the AUC, and so holds whenever that does. It is above 0 only if they
  // differ.
  Figure TotalVariation() const;

 private:
  ShiftTest() = default;

  absl::Status TakeOutColumns(const RowSet& training, const ShiftOptions& options,
                              Examples& stacked, Work& work);

  std::vector<std::pair<std::string, ColumnNature>> screened_;
  ShiftRanking ranking_;
  StackedDesign holdout_;
  std::optional<ScorerEstimate> estimate_;
  Figure auc_;
};

// The least total variation distance at which some ranker can have this AUC.
double LeastTotalVariation(double auc);

// Puts what a bound assumes of the rows in terms of two tables, and not of two classes.
void SpeakOfTables(const RowDesign& design, Guarantee& guarantee);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_SHIFT_TEST_H_
