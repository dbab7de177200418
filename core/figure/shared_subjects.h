#ifndef RANKBOUND_CORE_FIGURE_SHARED_SUBJECTS_H_
#define RANKBOUND_CORE_FIGURE_SHARED_SUBJECTS_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/figure.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

namespace assumption {
inline constexpr Assumption kSameNames = {
    "same-subject-names",
    "A subject that is in both samples has the same name in both. Subjects with different names "
    "are independent."};
}  // namespace assumption

// One of two samples, whose rows say whom they are about.
struct SampleOfSubjects {
  const ScorerEstimate& estimate;
  std::span<const uint64_t> ids;  // One for each row.
};

struct SubjectOverlap {
  int64_t shared = 0;
  int64_t all = 0;
};

// Takes A's AUC less B's, as DifferenceOfFigures gives it. Where both designs hold their masses
// fixed, replaces the guarantee by one bet on the subjects of both samples. Where some subjects are
// in both, makes the approximate interval allow for them. `work` must outlive the figure. Derived
// in docs/sample-bounds.md, under "Two samples".
absl::StatusOr<SubjectOverlap> AllowForSubjects(const SampleOfSubjects& a,
                                                const SampleOfSubjects& b, Work& work,
                                                Figure& difference);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_SHARED_SUBJECTS_H_
