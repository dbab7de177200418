#ifndef RANKBOUND_CORE_FIGURE_DIFFERENCE_H_
#define RANKBOUND_CORE_FIGURE_DIFFERENCE_H_

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/bound/pair_of_samples.h"
#include "core/figure/figure.h"

namespace rankbound {

// A's figure less B's, for any two figures in `range`. Its guarantee holds if theirs do and
// `relation` is true. It has an approximate interval only if the two are of separate samples and
// have standard errors. Derived in docs/sample-bounds.md, under "Two samples".
Figure DifferenceOfFigures(const Figure& a, const Figure& b, Interval range,
                           const PairOfSamples& relation, bool are_separate_samples = false);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_DIFFERENCE_H_
