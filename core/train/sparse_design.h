#ifndef RANKBOUND_CORE_TRAIN_SPARSE_DESIGN_H_
#define RANKBOUND_CORE_TRAIN_SPARSE_DESIGN_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/train/design.h"

namespace rankbound {

// The columns in which some of `rows` has a cell, in rising order.
absl::StatusOr<std::vector<uint32_t>> ColumnsIn(const SparseRows& table,
                                                std::span<const uint32_t> rows, Work& work);

// Those rows, with a feature for each of `columns`, which are ColumnsIn them and not empty. The
// table must outlive the design.
absl::StatusOr<std::unique_ptr<Design>> SparseDesign(const SparseRows& table,
                                                     std::span<const uint32_t> rows,
                                                     std::vector<uint32_t> columns, Work& work);

// `entries` is the number of cells that are not zero.
absl::StatusOr<std::unique_ptr<Design>> SparseCopyOf(FeatureView x, size_t entries, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_SPARSE_DESIGN_H_
