#include "core/figure/scorer.h"

#include <utility>

#include "core/base/status.h"

namespace rankbound {

absl::StatusOr<const RocCurve*> Scorer::Curve() {
  if (!curve_) {
    RB_ASSIGN_OR_RETURN(curve_lease_,
                        work_.Borrow(estimate_.tally().groups().size_bytes(), "the ROC curve"));
    curve_ = RocOf(estimate_.tally());
  }
  return &*curve_;
}

absl::StatusOr<const ClassRates*> Scorer::Rates(std::optional<double> stated_prevalence) {
  if (!rates_.contains(stated_prevalence)) {
    RB_ASSIGN_OR_RETURN(ClassRates rates, ClassRates::Of(estimate_, stated_prevalence, work_));
    rates_.emplace(stated_prevalence, std::move(rates));
  }
  return &rates_.at(stated_prevalence);
}

absl::StatusOr<Figure> Scorer::FigureOfCurve(
    const std::function<double(const RocCurve&)>& statistic) {
  RB_ASSIGN_OR_RETURN(const RocCurve* curve, Curve());
  const auto guaranteed = [this, curve, statistic](Delta delta, Sides) {
    const auto [band, is_new] = bands_.try_emplace(delta.value());
    if (is_new) band->second = estimate_.Band(*curve, delta);
    return Bound{band->second.Range(statistic), BandGuaranteeFor(design(), delta)};
  };
  return Figure{.value = statistic(*curve), .guaranteed = guaranteed};
}

absl::StatusOr<Figure> TprByTheBand(Scorer& scorer, double fpr) {
  RB_ASSIGN_OR_RETURN(Figure figure, scorer.FigureOfCurve([fpr](const RocCurve& curve) {
    return TprAt(curve, fpr);
  }));
  figure.name = fmt::format("sensitivity at false-positive rate {}", fpr);
  return figure;
}

Guarantee BandGuaranteeFor(const RowDesign& design, Delta delta) {
  Guarantee guarantee = BandGuarantee(delta);
  if (design.has_sampling_weights()) guarantee.Assume({assumption::kWeightsByClass});
  return guarantee;
}

}  // namespace rankbound
