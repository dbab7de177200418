#ifndef RANKBOUND_CORE_SAMPLE_BANDS_H_
#define RANKBOUND_CORE_SAMPLE_BANDS_H_

#include <span>
#include <vector>

namespace rankbound {

// Rising edges that cut the values into at most `bands` bands of about the same size, where a value
// on an edge belongs to the band above it. Equal values stay together, no band is empty, and each
// edge has as few digits as will do. NaN is passed over. Takes 8 bytes a value.
std::vector<double> EdgesOfEqualBands(std::span<const double> values, int bands);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_BANDS_H_
