#ifndef RANKBOUND_CORE_TRAIN_SPARSE_LEARNER_H_
#define RANKBOUND_CORE_TRAIN_SPARSE_LEARNER_H_

#include "absl/status/statusor.h"
#include "core/train/folds.h"
#include "core/train/run.h"

namespace rankbound {

// The best regularisation of a linear SVM on sparse rows or, if `settings` have one, its trial.
absl::StatusOr<Trial> TuneSparse(const TrainingRun& run, const Folds& folds,
                                 const Settings& settings);

// One fit to all the training rows. Only the columns that they have become features.
absl::StatusOr<Fitted> FitSparseRanker(const TrainingRun& run, const Settings& settings);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_SPARSE_LEARNER_H_
