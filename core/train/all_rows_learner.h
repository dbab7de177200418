#ifndef RANKBOUND_CORE_TRAIN_ALL_ROWS_LEARNER_H_
#define RANKBOUND_CORE_TRAIN_ALL_ROWS_LEARNER_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/train/run.h"

namespace rankbound {

struct AllRowsFit {
  Fitted fitted;
  std::vector<Trial> trials;  // Scored by an estimate of the bound.
  int64_t choices = 1;        // What delta must pay for.
};

// Training with no rows held out. Each candidate is fitted to the pilot rows, and the one whose
// PAC-Bayes bound looks best on the other rows becomes the prior. The ranker then descends that
// bound from the prior or, without `minimize_bound`, is the learner's own fit to all rows.
absl::StatusOr<AllRowsFit> FitOnAllRows(const TrainingRun& run, const Settings& settings,
                                        Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_ALL_ROWS_LEARNER_H_
