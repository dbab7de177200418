#ifndef RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_
#define RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/interval/binormal.h"

namespace rankbound {

// A second scorer on the same rows.
struct PlannedRival {
  double auc = 0;
  // Within each class. The higher it is, the fewer rows are needed, and scorers of one outcome are
  // rarely below 0.
  double correlation = 0;
  // The gate asks that the first scorer be at most this much worse.
  double margin = 0;
};

struct SampleSizeQuestion {
  double expected_auc = 0;
  double at_least = 0;  // Not used if there is a width or a rival.
  double prevalence = 0.5;
  // The chance that the sample passes the gate or reaches the width, if the expectations are true.
  double power = 0.8;
  // Count subjects that weigh equally and have one class each, and not rows. Only for `at_least`.
  bool by_subjects = false;
  // Plan for a two-sided interval that is at most this wide, and not for a gate.
  std::optional<double> width;
  // Plan for the difference from this scorer, and not for the AUC.
  std::optional<PlannedRival> rival;
};

// About how many rows the GuaranteedInterval needs, or the PairedBet if there is a rival, if scores
// are normal with equal variances after some increasing transformation. It is a forecast and no
// guarantee. Refuses values out of range, and an answer beyond 10^15 rows.
absl::StatusOr<SampleSize> PlanSampleSize(const SampleSizeQuestion& question, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SAMPLE_SIZE_H_
