#ifndef RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_
#define RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/sample/subjects.h"

namespace rankbound {

inline constexpr std::string_view kSubjectMethod = "subject-scaled-bet/1";

// Finite-sample interval for the AUC that weighs subjects equally, of a scorer that never saw
// these subjects. Its estimate is Auc(Tally::FromWeights(scores, labels, subjects.weights())).
//
// Holds with probability 1 - delta if subjects are independent and their ids are unrelated to their
// rows. Rows of one subject may depend on each other in any way, and may be of both classes.
// Derived in docs/sample-bounds.md. `subjects` must come from the same `labels`.
absl::StatusOr<Bound> SubjectInterval(std::span<const double> scores,
                                      std::span<const uint8_t> labels, const Subjects& subjects,
                                      Delta delta, Sides sides, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SUBJECT_INTERVAL_H_
