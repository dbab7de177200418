#ifndef RANKBOUND_CORE_FIGURE_OPERATING_POINT_H_
#define RANKBOUND_CORE_FIGURE_OPERATING_POINT_H_

#include "core/figure/class_rates.h"

namespace rankbound {

// The true ROC curve at one false-positive rate, which is the sensitivity at a specificity of
// 1 - fpr. The bound is for this point alone, and is much narrower than the band. `curve` is the
// sample's, and must outlive the result. Derived in docs/sample-bounds.md.
Figure SensitivityAtFpr(const ClassRates& rates, const RocCurve& curve, double fpr);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_OPERATING_POINT_H_
