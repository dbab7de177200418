#include "server/app/evaluation/plotted_curves.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/figure/cutoff.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

v1::RocPoint PointOf(const RocPoint& point) {
  v1::RocPoint message;
  message.set_fpr(point.fpr);
  message.set_tpr(point.tpr);
  return message;
}

}  // namespace

v1::RocPoint RuleOf(const RocPoint& point, bool lower_is_positive) {
  v1::RocPoint message = PointOf(point);
  if (point.fpr + point.tpr > 0) {
    message.set_threshold(lower_is_positive ? 0 - point.threshold : point.threshold);
  }
  return message;
}

absl::StatusOr<v1::RocCurve> PlottedCurve(Scorer& scorer, const SharedDelta& delta,
                                          bool lower_is_positive) {
  constexpr int kPlotSteps = 512;
  const ScorerEstimate& estimate = scorer.estimate();
  RB_ASSIGN_OR_RETURN(const RocCurve* curve, scorer.Curve());
  v1::RocCurve plotted;
  for (const RocPoint& point : Thinned(*curve, kPlotSteps)) {
    *plotted.add_points() = RuleOf(point, lower_is_positive);
  }
  if (estimate.sample() == nullptr || !estimate.design().allows_guarantee()) return plotted;
  const RocBand band = estimate.Band(*curve, delta.each(), kPlotSteps);
  for (const RocPoint& point : band.lower) *plotted.add_lower() = PointOf(point);
  for (const RocPoint& point : band.upper) *plotted.add_upper() = PointOf(point);
  *plotted.mutable_band() =
      ToProto(delta.Restate({{PartialAuc(band.lower, 0, 1), PartialAuc(band.upper, 0, 1)},
                             BandGuaranteeFor(estimate.design(), delta.each())}));
  return plotted;
}

void ClearBand(v1::RocCurve& curve) {
  curve.clear_lower();
  curve.clear_upper();
  curve.clear_band();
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
