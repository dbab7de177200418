#ifndef RANKBOUND_CORE_FIGURE_AUC_H_
#define RANKBOUND_CORE_FIGURE_AUC_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/figure/figure.h"
#include "core/interval/scorer_estimate.h"

// The AUC, and the figures that are made from it. The estimates and the work must outlive them.
namespace rankbound {

Figure AucFigure(const ScorerEstimate& estimate);

// A's AUC less B's. Its guaranteed interval is narrowest when it is two-sided and at `delta`.
absl::StatusOr<Figure> AucDifferenceFigure(const ScorerEstimate& a, const ScorerEstimate& b,
                                           Delta delta, Work& work);

Figure GiniOf(const Figure& auc);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_AUC_H_
