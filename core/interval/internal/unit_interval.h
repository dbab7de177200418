#ifndef RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_INTERVAL_H_
#define RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_INTERVAL_H_

#include <span>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/sample/row_design.h"

namespace rankbound {

// Finite-sample intervals for weighted rows and for subjects, by the scaled bet between two sides
// of the units. They hold with probability 1 - delta if the units are independent and the design's
// caps are true. Derived in docs/sample-bounds.md. The design must allow a guarantee and not be
// plain, and ScorerEstimate must have accepted the scores.

// For the AUC, whose value on these rows is `auc`.
absl::StatusOr<Bound> UnitInterval(std::span<const double> scores, double auc,
                                   const RowDesign& design, Delta delta, Sides sides, Work& work);

// For AUC(A) - AUC(B), whose value on these rows is `difference`.
absl::StatusOr<Bound> PairedUnitInterval(std::span<const double> a, std::span<const double> b,
                                         double difference, const RowDesign& design, Delta delta,
                                         Sides sides, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_INTERVAL_H_
