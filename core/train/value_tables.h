#ifndef RANKBOUND_CORE_TRAIN_VALUE_TABLES_H_
#define RANKBOUND_CORE_TRAIN_VALUE_TABLES_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/preprocessing.h"
#include "core/train/folds.h"
#include "core/train/run.h"

namespace rankbound {

// For each column of many categories, and each column of whole numbers that turn out to be codes:
// a table of each value's log odds, and one of how common it is. They come from the labels of all
// training rows, so no bound on those rows covers a model that has them. docs/training.md has the
// rules.
absl::StatusOr<std::vector<Feature>> FitValueTables(const TrainingRun& run,
                                                    const Settings& settings);

// Gives each fold tables that saw none of the rows that it is validated on. With the run's own,
// trees would learn those rows' labels back from the tables, and win the tuning unfairly.
absl::Status FitTablesOfFolds(const TrainingRun& run, Folds& folds);
// What FeaturesOfRun gave, with the fold's tables in place of the run's.
std::vector<Feature> FeaturesOfFold(std::span<const Feature> features, const Fold& fold);

// FitFeatures on `rows`, with the run's tables in place of all but the commonest categories.
absl::StatusOr<std::vector<Feature>> FeaturesOfRun(const TrainingRun& run, const RowSet& rows,
                                                   Scaling scaling);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_VALUE_TABLES_H_
