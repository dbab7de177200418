#ifndef RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_
#define RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/figure.h"

namespace rankbound {

// Let A(c, d) be the AUC of class c's scores, for the rows of c against those of d.
enum class ClassAverage {
  kOneAgainstOne,   // Hand and Till's: the mean of A(c, d) over all ordered pairs.
  kOneAgainstRest,  // The mean over c of the mean over d, with d weighted by its rows.
};

// The AUC of several classes. `scores` has a column for each class, `classes` has each row's place
// among them, and every class has a row. Refuses NaN.
//
// The guaranteed interval holds with probability 1 - delta if rows are independent. Derived in
// docs/sample-bounds.md, under "Several classes".
absl::StatusOr<Figure> AucOfClasses(std::span<const std::vector<double>> scores,
                                    std::span<const uint8_t> classes, ClassAverage average,
                                    Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CLASS_AUCS_H_
