#ifndef RANKBOUND_CORE_FIGURE_SCORER_H_
#define RANKBOUND_CORE_FIGURE_SCORER_H_

#include <functional>
#include <map>
#include <optional>

#include "absl/status/statusor.h"
#include "core/figure/class_rates.h"
#include "core/figure/figure.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

// One scorer on some rows, with what several of its figures need and is worked out only once. The
// estimate and the work must outlive it, and it must outlive its figures. For one thread.
class Scorer {
 public:
  Scorer(const ScorerEstimate& estimate, Work& work) : estimate_(estimate), work_(work) {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;

  const ScorerEstimate& estimate() const { return estimate_; }
  const RowDesign& design() const { return estimate_.design(); }
  Work& work() const { return work_; }

  absl::StatusOr<const RocCurve*> Curve();
  absl::StatusOr<const ClassRates*> Rates(std::optional<double> stated_prevalence);

  // A statistic that rises with the ROC curve. Its guarantee needs a plain design. One band gives
  // every such range, so they all hold at once, and each has both ends whichever are asked for.
  absl::StatusOr<Figure> FigureOfCurve(const std::function<double(const RocCurve&)>& statistic);

 private:
  const ScorerEstimate& estimate_;
  Work& work_;
  std::optional<RocCurve> curve_;
  Work::Lease curve_lease_;
  std::map<double, RocBand> bands_;
  std::map<std::optional<double>, ClassRates> rates_;
};

// The sensitivity at a false-positive rate, as a FigureOfCurve.
absl::StatusOr<Figure> TprByTheBand(Scorer& scorer, double fpr);

// What the ROC band promises for rows of this design.
Guarantee BandGuaranteeFor(const RowDesign& design, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_SCORER_H_
