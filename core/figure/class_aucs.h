#ifndef RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_
#define RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/class_rows.h"
#include "core/figure/figure.h"
#include "core/interval/design_pairs.h"

namespace rankbound {

// The AUC of several classes, each of which must have some mass. Refuses NaN. The rows' columns and
// `work` must outlive the figure.
//
// The guaranteed interval holds with probability 1 - delta under the assumptions of the rows'
// design. Derived in docs/sample-bounds.md, under "Several classes".
absl::StatusOr<Figure> AucOfClasses(const ClassRows& rows, ClassAverage average, Work& work);

// The recipe for the pairs of that AUC, if the design allows one.
std::optional<PairsRecipe> RecipeOfClasses(const ClassRows& rows, ClassAverage average);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_
