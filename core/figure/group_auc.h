#ifndef RANKBOUND_CORE_FIGURE_GROUP_AUC_H_
#define RANKBOUND_CORE_FIGURE_GROUP_AUC_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/figure.h"
#include "core/sample/subjects.h"

namespace rankbound {

// The AUC within each group that has both classes, in the order of `groups`. `masses` is empty or
// above 0. Refuses NaN.
absl::StatusOr<std::vector<double>> AucsWithinGroups(std::span<const double> scores,
                                                     std::span<const uint8_t> labels,
                                                     std::span<const double> masses,
                                                     const Subjects& groups, Work& work);

// The mean of one or more values in `range`, one from each group. The guaranteed interval holds
// with probability 1 - delta if the groups are independent. Derived in docs/sample-bounds.md.
Figure MeanOverGroups(std::span<const double> values, Interval range);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_GROUP_AUC_H_
