#ifndef RANKBOUND_CORE_MODEL_PREPROCESSING_H_
#define RANKBOUND_CORE_MODEL_PREPROCESSING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/feature.h"
#include "core/table/table.h"

namespace rankbound {

enum class Scaling {
  kStandard,  // To mean 0 and deviation 1, with outliers pulled in.
  kLog,       // The same after a logarithm on both sides of the median, for heavy tails.
  kNone,      // Numbers as they are.
  kRobust,    // By the median and the typical distance from it. Keeps every row's rank.
};

// Chooses the features from the cells of `rows`, and looks at no other cell. A number column gives
// one feature, with the median for missing cells, and a second that marks them if there are any.
// A text column gives one for each of its commonest values.
absl::StatusOr<std::vector<Feature>> FitFeatures(std::span<const Column> columns,
                                                 std::span<const uint32_t> rows, Scaling scaling,
                                                 Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_PREPROCESSING_H_
