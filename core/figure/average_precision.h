#ifndef RANKBOUND_CORE_FIGURE_AVERAGE_PRECISION_H_
#define RANKBOUND_CORE_FIGURE_AVERAGE_PRECISION_H_

#include <optional>

#include "core/figure/figure.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

// The precision at each positive's score, averaged over the positives, at the stated prevalence or
// else the sample's. Its guarantee needs a plain design without bins. `scorer` must outlive the
// result. Derived in docs/intervals.md.
Figure AveragePrecisionFigure(const ScorerEstimate& scorer,
                              std::optional<double> stated_prevalence);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_AVERAGE_PRECISION_H_
