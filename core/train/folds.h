#ifndef RANKBOUND_CORE_TRAIN_FOLDS_H_
#define RANKBOUND_CORE_TRAIN_FOLDS_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/train/run.h"

namespace rankbound {

// Places in Folds::rows. Both parts have both classes.
struct Fold {
  RowSet fitted;
  RowSet validation;
  std::vector<Feature> tables = {};  // From FitTablesOfFolds.
};

// Cross-validation within the training rows, or within a sample of them if they are many. A
// subject's rows stay together.
struct Folds {
  RowSet rows;
  std::vector<Fold> folds;      // Empty if the rows are too few.
  std::vector<double> weights;  // Of `rows`, if the examples have any.
  bool look_forward = false;
};

// The first column of dates by which the rows are sorted, in either direction, or nothing.
std::vector<double> TimesOfSortedRows(const Examples& examples);

// The part, below `count`, of each place in `rows`. Rows with times are cut into periods. Otherwise
// whole subjects are dealt out or, without them, each class evenly.
std::vector<uint32_t> DealParts(const TrainingRun& run, const RowSet& rows, size_t count,
                                Random& random);

// Of the four folds, as many are kept as it takes to validate on `enough` rows. Rows with times
// have two, each fitted to the rows before those that it is validated on.
Folds MakeFolds(const TrainingRun& run, size_t enough = 3000);

// For each row of the table, whether the fold's features must not learn from it. Those are the rows
// that it is validated on, their subjects' other rows and, looking forward, all that are as late.
std::vector<bool> RowsHiddenFrom(const Fold& fold, const Folds& folds, const TrainingRun& run);

// The weights of some places in Folds::rows, or nothing if there are none.
std::vector<double> WeightsAt(const Folds& folds, const RowSet& places);

// The mean of score(0) .. score(count - 1), computed on all cores.
absl::StatusOr<double> MeanOverFolds(size_t count,
                                     absl::FunctionRef<absl::StatusOr<double>(size_t)> score);

// What tuning compares: W_phi for rank-ascent, else the AUC. The positives' scores come first.
absl::StatusOr<double> ValidationScore(const Settings& settings, std::span<const double> scores,
                                       size_t positive_count, Work& work,
                                       std::span<const double> weights = {});

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_FOLDS_H_
