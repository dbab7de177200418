#include "core/figure/auc.h"

#include <memory>

#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/difference_estimate.h"

namespace rankbound {
namespace {

using MaybeApproximation = absl::StatusOr<std::optional<Figure::Approximation>>;

// DeLong's interval, cut to `range`.
MaybeApproximation DeLongApproximation(double value, std::optional<double> standard_error,
                                       const RowDesign& design, Delta delta, Sides sides,
                                       Interval range) {
  if (!standard_error) return std::nullopt;
  return NormalApproximation(value, *standard_error, range, DeLongGuarantee(design, delta, sides),
                             delta, sides);
}

}  // namespace

Figure AucFigure(const ScorerEstimate& estimate) {
  Figure figure{.id = "auc",
                .name = "AUC",
                .value = estimate.auc(),
                .guaranteed = std::bind_front(&ScorerEstimate::Guaranteed, &estimate)};
  figure.approximate = [&estimate](Delta delta, Sides sides) {
    return DeLongApproximation(estimate.auc(), estimate.StandardError(), estimate.design(), delta,
                               sides, {0, 1});
  };
  return Unless(estimate.design().WhyNoGuarantee(), std::move(figure));
}

absl::StatusOr<Figure> AucDifferenceFigure(const ScorerEstimate& a, const ScorerEstimate& b,
                                           Delta delta, Work& work) {
  absl::StatusOr<DifferenceEstimate> made = DifferenceEstimate::Of(a, b, delta, work);
  if (!made.ok()) return made.status();
  const auto estimate = std::make_shared<const DifferenceEstimate>(*std::move(made));
  Figure figure{.id = "difference",
                .name = "difference",
                .value = estimate->value(),
                .guaranteed = std::bind_front(&DifferenceEstimate::Guaranteed, estimate)};
  figure.approximate = [estimate, &a, &work](Delta each, Sides sides) -> MaybeApproximation {
    RB_ASSIGN_OR_RETURN(const std::optional<double> error, estimate->StandardError(work));
    return DeLongApproximation(estimate->value(), error, a.design(), each, sides, {-1, 1});
  };
  return Unless(a.design().WhyNoGuarantee(), std::move(figure));
}

Figure GiniOf(const Figure& auc) { return Rescaled(auc, "gini", "Gini", 2, -1); }

}  // namespace rankbound
