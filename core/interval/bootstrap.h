#ifndef RANKBOUND_CORE_INTERVAL_BOOTSTRAP_H_
#define RANKBOUND_CORE_INTERVAL_BOOTSTRAP_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/sample/score_sample.h"

namespace rankbound {

struct BootstrapOptions {
  int64_t rounds = 2000;
  uint64_t seed = 0;
};

// The percentile interval of the AUC over resamples drawn within each class. It is approximate. A
// resample is a count for each group, so nothing is sorted again. Refuses fewer than 2 rounds, and
// more than a million or than would take many minutes.
absl::StatusOr<Interval> BootstrapInterval(const ScoreSample& sample, Delta delta, Sides sides,
                                           const BootstrapOptions& options, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_BOOTSTRAP_H_
