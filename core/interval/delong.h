#ifndef RANKBOUND_CORE_INTERVAL_DELONG_H_
#define RANKBOUND_CORE_INTERVAL_DELONG_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/metric/auc.h"
#include "core/sample/row_design.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// DeLong's estimate of the standard error of the AUC. Empty where it is undefined (one row in a
// class) or zero (perfect separation, a constant score).
std::optional<double> DeLongStandardError(const PairMoments& moments);

// The normal interval around `estimate`, cut to `range`.
Interval NormalInterval(double estimate, double standard_error, Delta delta, Sides sides,
                        Interval range = {});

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

#endif  // RANKBOUND_CORE_INTERVAL_DELONG_H_
