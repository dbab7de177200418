#include "server/app/evaluation/curve_reader.h"

#include "core/base/status.h"

namespace rankbound::server {
namespace {

Guarantee BandGuaranteeFor(const RowDesign& design, Delta delta) {
  Guarantee guarantee = BandGuarantee(delta);
  if (design.has_sampling_weights()) guarantee.Assume({assumption::kWeightsByClass});
  return guarantee;
}

v1::RocPoint PointOf(const RocPoint& point) {
  v1::RocPoint message;
  message.set_fpr(point.fpr);
  message.set_tpr(point.tpr);
  return message;
}

}  // namespace

Figure CurveReader::FigureOf(std::string id, std::string name, const Statistic& statistic) {
  Figure figure{.id = std::move(id), .name = std::move(name), .value = statistic(curve_)};
  if (estimate_.sample() == nullptr) {
    figure.obstacle = {kNoBand};
    return figure;
  }
  figure.guaranteed = [this, statistic](Delta delta, Sides) {
    return Bound{BandAt(delta).Range(statistic), BandGuaranteeFor(estimate_.design(), delta)};
  };
  return Unless(estimate_.design().WhyNoGuarantee(), std::move(figure));
}

absl::StatusOr<v1::Figure*> CurveReader::Add(const Figure& figure) {
  v1::Figure* added = response_.add_figures();
  RB_ASSIGN_OR_RETURN(*added, Assess(figure, questions_.About(figure.id)));
  return added;
}

const RocBand& CurveReader::BandAt(Delta delta) {
  const auto [band, is_new] = bands_.try_emplace(delta.value());
  if (is_new) band->second = estimate_.Band(curve_, delta);
  return band->second;
}

v1::RocPoint RuleOf(const RocPoint& point, bool lower_is_positive) {
  v1::RocPoint message = PointOf(point);
  if (point.fpr + point.tpr > 0) {
    message.set_threshold(lower_is_positive ? 0 - point.threshold : point.threshold);
  }
  return message;
}

absl::StatusOr<v1::RocCurve> PlottedCurve(const ScorerEstimate& estimate, const SharedDelta& delta,
                                          bool lower_is_positive, Work& work) {
  constexpr int kPlotSteps = 512;
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(estimate.tally().groups().size_bytes(), "the ROC curve"));
  const RocCurve curve = RocOf(estimate.tally());
  v1::RocCurve plotted;
  for (const RocPoint& point : Thinned(curve, kPlotSteps)) {
    *plotted.add_points() = RuleOf(point, lower_is_positive);
  }
  if (estimate.sample() == nullptr || !estimate.design().allows_guarantee()) return plotted;
  const RocBand band = estimate.Band(curve, delta.each(), kPlotSteps);
  for (const RocPoint& point : band.lower) *plotted.add_lower() = PointOf(point);
  for (const RocPoint& point : band.upper) *plotted.add_upper() = PointOf(point);
  *plotted.mutable_band() =
      delta.Restate({{PartialAuc(band.lower, 0, 1), PartialAuc(band.upper, 0, 1)},
                     BandGuaranteeFor(estimate.design(), delta.each())});
  return plotted;
}

}  // namespace rankbound::server
