#ifndef RANKBOUND_CORE_FIGURE_NET_BENEFIT_H_
#define RANKBOUND_CORE_FIGURE_NET_BENEFIT_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/figure/registry.h"

namespace rankbound {

// Rows whose score is at least `terms.risk` are treated. The net benefit is the true positives for
// each row, less the false positives times the odds of that risk. The scores must be probabilities.
// Derived in docs/calibration.md.
absl::StatusOr<Figure> MeasureNetBenefit(Scorer& scorer, const FigureTerms& terms);
// The same less that of treating every row.
absl::StatusOr<Figure> MeasureNetBenefitOverAll(Scorer& scorer, const FigureTerms& terms);
// A's less B's, in either of the two.
absl::StatusOr<Figure> PairedNetBenefit(Scorer& a, Scorer& b, const FigureTerms& terms,
                                        Delta delta);

struct DecisionPoint {
  double risk = 0;
  double net_benefit = 0;
  double treat_all = 0;
};

// At the `asked` risks, and at a hundred others, from the lowest up.
std::vector<DecisionPoint> DecisionCurve(std::span<const double> probabilities,
                                         const RowDesign& design, std::optional<double> prevalence,
                                         std::span<const double> asked);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_NET_BENEFIT_H_
