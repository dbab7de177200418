#ifndef RANKBOUND_CORE_TRAIN_TUNING_H_
#define RANKBOUND_CORE_TRAIN_TUNING_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "core/train/folds.h"
#include "core/train/kernel_learner.h"
#include "core/train/run.h"

namespace rankbound {

// The best regularisation in one space, by cross-validation.
absl::StatusOr<Trial> TuneInSpace(const TrainingRun& run, const Folds& folds,
                                  const KernelSpace& space);

// The best of `path`, which runs from the most regularised down. `designs` hold the rows of
// `folds`: one for all folds, or one for each.
absl::StatusOr<Trial> TunePath(const TrainingRun& run, const Folds& folds,
                               std::span<const Design* const> designs,
                               std::span<const Settings> path, std::span<const int8_t> signs);

// The best number of rounds for one of BoostCandidates, by cross-validation, unless it has one.
// It gives up once the score is unlikely to reach `to_beat`.
absl::StatusOr<Trial> TuneRounds(const TrainingRun& run, const Folds& folds,
                                 std::span<const Feature> features, const Settings& candidate,
                                 double to_beat = 0);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_TUNING_H_
