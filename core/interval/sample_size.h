#ifndef RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_
#define RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/base/delta.h"

namespace rankbound {

struct SampleSizeQuestion {
  double expected_auc = 0;
  double at_least = 0;
  double prevalence = 0.5;
  // The chance that the sample shows it, if the true AUC is the expected one.
  double power = 0.8;
  // Count subjects that weigh equally and have one class each, and not rows.
  bool by_subjects = false;
};

struct SampleSize {
  int64_t positives = 0;
  int64_t negatives = 0;
};

// About how many rows the one-sided GuaranteedInterval needs to reach `at_least`, if scores are
// normal with equal variances after some increasing transformation. It is a forecast and no
// guarantee. Refuses values out of range, and an answer beyond 10^15 rows.
absl::StatusOr<SampleSize> PlanSampleSize(const SampleSizeQuestion& question, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_
