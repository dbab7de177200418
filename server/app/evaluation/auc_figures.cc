#include "server/app/evaluation/auc_figures.h"

#include <memory>

#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/difference_estimate.h"

namespace rankbound::server {
namespace {

constexpr char kWeightsCaveat[] = "No guarantee applies to weighted rows";

using MaybeApproximation = absl::StatusOr<std::optional<Figure::Approximation>>;

// DeLong's interval, cut to `range`.
MaybeApproximation DeLongApproximation(double value, std::optional<double> standard_error,
                                       const RowDesign& design, Delta delta, Sides sides,
                                       Interval range) {
  if (!standard_error) return std::nullopt;
  return Figure::Approximation{{NormalInterval(value, *standard_error, delta, sides, range),
                                DeLongGuarantee(design, delta, sides)},
                               standard_error};
}

}  // namespace

Figure AucFigure(const ScorerEstimate& estimate) {
  Figure figure{.id = "auc", .name = "AUC", .value = estimate.auc(), .caveat = kWeightsCaveat};
  if (estimate.design().allows_guarantee()) {
    figure.guaranteed = std::bind_front(&ScorerEstimate::Guaranteed, &estimate);
  }
  figure.approximate = [&estimate](Delta delta, Sides sides) {
    return DeLongApproximation(estimate.auc(), estimate.StandardError(), estimate.design(), delta,
                               sides, {0, 1});
  };
  return figure;
}

absl::StatusOr<Figure> AucDifferenceFigure(const ScorerEstimate& a, const ScorerEstimate& b,
                                           Delta delta, Work& work) {
  absl::StatusOr<DifferenceEstimate> made = DifferenceEstimate::Of(a, b, delta, work);
  if (!made.ok()) return made.status();
  const auto estimate = std::make_shared<const DifferenceEstimate>(*std::move(made));
  Figure figure{.id = "difference",
                .name = "difference",
                .value = estimate->value(),
                .caveat = kWeightsCaveat};
  if (a.design().allows_guarantee()) {
    figure.guaranteed = std::bind_front(&DifferenceEstimate::Guaranteed, estimate);
  }
  figure.approximate = [estimate, &a, &work](Delta each, Sides sides) -> MaybeApproximation {
    RB_ASSIGN_OR_RETURN(const std::optional<double> error, estimate->StandardError(work));
    return DeLongApproximation(estimate->value(), error, a.design(), each, sides, {-1, 1});
  };
  return figure;
}

v1::Figure GiniOf(const v1::Figure& auc) {
  v1::Figure gini;
  gini.set_id("gini");
  gini.set_name("Gini");
  gini.set_value(Gini(auc.value()));
  gini.set_caveat(auc.caveat());
  if (!auc.has_guaranteed()) return gini;
  gini.set_lower(Gini(auc.lower()));
  gini.set_upper(Gini(auc.upper()));
  v1::Bound& bound = *gini.mutable_guaranteed() = auc.guaranteed();
  bound.set_lower(gini.lower());
  bound.set_upper(gini.upper());
  return gini;
}

absl::Status CheckGateIsPossible(const RowDesign& design, std::string_view threshold_field) {
  if (design.allows_guarantee()) return absl::OkStatus();
  return InvalidArgument(
      "a verdict needs a guaranteed bound, and none covers sampling weights; leave out {} to get "
      "the approximate interval",
      threshold_field);
}

}  // namespace rankbound::server
