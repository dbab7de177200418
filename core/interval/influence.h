#ifndef RANKBOUND_CORE_INTERVAL_INFLUENCE_H_
#define RANKBOUND_CORE_INTERVAL_INFLUENCE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/sample/row_design.h"

namespace rankbound {

// DeLong's method row by row, which extends it to weights, subjects and paired scorers. All input
// must already have been accepted by Tally or ScoreSample.

// What PlacementGaps takes at its peak: the gaps, and the keys and the order of a sort.
inline constexpr size_t kPlacementBytesPerRow =
    sizeof(double) + sizeof(uint64_t) + sizeof(uint32_t);

// Each row's placement less the AUC. The gaps of two scorers subtract to those of their difference.
std::vector<double> PlacementGaps(std::span<const double> scores, const RowDesign& design);

// The approximate standard error of the statistic with these gaps. Empty where it is undefined or
// zero.
std::optional<double> StandardErrorOfGaps(std::span<const double> gaps, const RowDesign& design);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_INFLUENCE_H_
