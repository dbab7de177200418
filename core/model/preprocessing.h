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

// Whether the cells of `rows` are all alike. A column that exists only because of other rows is so,
// whatever stands for "absent" in it.
bool IsConstantIn(const Column& column, std::span<const uint32_t> rows);

// Chooses the features from the cells of `rows`, and looks at no other cell. A number column gives
// one feature, with the median for missing cells, and a second that marks them if there are any.
// A text column gives one for each of its commonest values.
//
// Neither a column's existence nor its type may come from another row. So a constant column gives
// no feature, and one that only other rows make a text column is refused.
absl::StatusOr<std::vector<Feature>> FitFeatures(std::span<const Column> columns,
                                                 std::span<const uint32_t> rows, Scaling scaling,
                                                 Work& work);

// Of what FitFeatures gave, keeps each column's first `count`: its commonest categories.
void KeepFirstFeaturesOfEachColumn(size_t count, std::vector<Feature>& features);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MODEL_PREPROCESSING_H_
