#ifndef RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_
#define RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/sample/subjects.h"

namespace rankbound {

// Finite-sample interval for the AUC that weighs subjects equally, of a scorer that never saw
// these subjects. Rows of one subject may depend on each other in any way. Its estimate is
// Auc(Tally::FromWeights(scores, labels, subjects.weights())). Derived in docs/intervals.md.
//
// The method, "subject-dominance/1" or "subject-bet/1", depends on the labels alone. `subjects`
// must come from the same `labels`.
absl::StatusOr<Bound> SubjectInterval(std::span<const double> scores,
                                      std::span<const uint8_t> labels, const Subjects& subjects,
                                      Delta delta, Sides sides, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_
