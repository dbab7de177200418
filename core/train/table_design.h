#ifndef RANKBOUND_CORE_TRAIN_TABLE_DESIGN_H_
#define RANKBOUND_CORE_TRAIN_TABLE_DESIGN_H_

#include <cstdint>
#include <memory>
#include <span>

#include "core/model/feature.h"
#include "core/train/design.h"

namespace rankbound {

// Whether a matrix of these features would be large, and making them afresh for each product is
// cheap. It is for number columns without a logarithm.
bool IsWorthReadingInPlace(std::span<const Feature> features, size_t row_count);

// Rows whose features are never stored. What `reader` reads, and `rows`, must outlive the design.
std::unique_ptr<Design> TableDesign(FeatureReader reader, std::span<const uint32_t> rows);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_TABLE_DESIGN_H_
