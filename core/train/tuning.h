#ifndef RANKBOUND_CORE_TRAIN_TUNING_H_
#define RANKBOUND_CORE_TRAIN_TUNING_H_

#include "absl/status/statusor.h"
#include "core/train/folds.h"
#include "core/train/kernel_learner.h"
#include "core/train/run.h"

namespace rankbound {

// The best regularisation in one space, by cross-validation.
absl::StatusOr<Trial> TuneInSpace(const TrainingRun& run, const Folds& folds,
                                  const KernelSpace& space);

// The best number of rounds for one of BoostCandidates, by cross-validation.
absl::StatusOr<Trial> TuneRounds(const TrainingRun& run, const Folds& folds,
                                 std::span<const Feature> features, const Settings& candidate);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_TUNING_H_
