#ifndef RANKBOUND_CORE_EARLIER_DESIGNS_H_
#define RANKBOUND_CORE_EARLIER_DESIGNS_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/sample/row_design.h"
#include "core/sample/tally.h"

namespace rankbound {

// How certificates before version 4 treated weights and subjects. Only verification calls these.

// Without a stated cap, the largest weight of each class stood for it.
WeightingOptions EarlierWeighting(const Examples& examples, WeightingOptions stated);

struct SubjectBound {
  Tally tally;
  Bound bound;
};

// Subjects weighed equally, and one with rows of both classes weighed half in each. `design` has
// the subjects, and the masses of the sampling weights alone.
absl::StatusOr<SubjectBound> EarlierSubjectBound(int version, std::span<const double> scores,
                                                 RowDesign design, Delta delta, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_EARLIER_DESIGNS_H_
