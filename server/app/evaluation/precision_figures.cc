#include "server/app/evaluation/precision_figures.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/figure/average_precision.h"
#include "core/figure/cutoff.h"
#include "server/app/evaluation/cutoff_figures.h"

namespace rankbound::server {

absl::Status AddAveragePrecision(const v1::EvaluateRequest& request, const ScorerEstimate& estimate,
                                 const Questions& questions, Work& work,
                                 v1::EvaluateResponse& response) {
  Figure figure{"average_precision", "average precision"};
  const std::optional<double> stated = StatedPrevalence(request);
  Work::Lease lease;
  if (request.curve() || request.report() || questions.HasGate(figure.id)) {
    const size_t of_rows = estimate.design().has_sampling_weights() || !estimate.design().is_plain()
                               ? 2 * sizeof(double) * estimate.scores().size()
                               : 0;
    RB_ASSIGN_OR_RETURN(lease, work.Borrow(estimate.tally().groups().size_bytes() + of_rows,
                                           "the average precision"));
    figure = Unless(
        estimate.design().WhyNoGuarantee(),
        FigureOf(figure.id, figure.name, AveragePrecisionEstimate(estimate, stated),
                 {"It has no guarantee with bins, subjects or weights that vary within a class"}));
  } else {
    figure.value = AveragePrecision(estimate.tally(), stated.value_or(estimate.prevalence()));
  }
  response.set_average_precision(figure.value);
  RB_ASSIGN_OR_RETURN(*response.add_figures(), Assess(figure, questions.About(figure.id)));
  return absl::OkStatus();
}

v1::PrecisionRecallCurve PrecisionRecallOf(const v1::RocCurve& curve, double prevalence) {
  const auto convert = [prevalence](const auto& from, auto& to) {
    for (const v1::RocPoint& point : from) {
      const double precision = PrecisionOf(point.tpr(), point.fpr(), prevalence);
      if (std::isnan(precision)) continue;
      v1::PrecisionRecallPoint& converted = *to.Add();
      converted.set_recall(point.tpr());
      converted.set_precision(precision);
      if (point.has_threshold()) converted.set_threshold(point.threshold());
    }
    // The first stretch of a curve is straight, so the precision stays the same along it.
    if (to.empty() || to[0].recall() == 0) return;
    const double first = to[0].precision();
    to.Add()->set_precision(first);
    std::rotate(to.pointer_begin(), to.pointer_end() - 1, to.pointer_end());
  };
  v1::PrecisionRecallCurve result;
  result.set_prevalence(prevalence);
  convert(curve.points(), *result.mutable_points());
  convert(curve.lower(), *result.mutable_lower());
  convert(curve.upper(), *result.mutable_upper());
  return result;
}

}  // namespace rankbound::server
