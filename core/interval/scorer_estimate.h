#ifndef RANKBOUND_CORE_INTERVAL_SCORER_ESTIMATE_H_
#define RANKBOUND_CORE_INTERVAL_SCORER_ESTIMATE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/interval/roc_band.h"
#include "core/metric/auc.h"
#include "core/sample/row_design.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// One scorer's AUC with the bounds that its rows' design allows. The scores, what the design points
// to, and `work` must outlive it.
class ScorerEstimate {
 public:
  // Refuses what ScoreSample and Tally refuse. A caller that has sorted the rows of a plain design
  // passes them as `sample`.
  static absl::StatusOr<ScorerEstimate> Of(std::span<const double> scores, const RowDesign& design,
                                           Work& work, std::optional<ScoreSample> sample = {});

  std::span<const double> scores() const { return scores_; }
  const RowDesign& design() const { return design_; }
  double auc() const { return moments_.auc; }
  double tied_share() const { return moments_.tied_share; }
  const Tally& tally() const { return tally_; }
  // The positives' share of the rows, by weight.
  double prevalence() const;
  // Null unless the design is plain.
  const ScoreSample* sample() const { return sample_ ? &*sample_ : nullptr; }

  // DeLong's. Empty where it is undefined or zero.
  std::optional<double> StandardError() const;
  // Needs design().allows_guarantee().
  absl::StatusOr<Bound> Guaranteed(Delta delta, Sides sides) const;
  // As GuaranteedBand. Needs sample(), and `curve` to be RocOf(tally()).
  RocBand Band(std::span<const RocPoint> curve, Delta delta, int steps = 0) const;

 private:
  ScorerEstimate(std::span<const double> scores, const RowDesign& design, Tally tally,
                 std::optional<ScoreSample> sample, Work& work);

  std::span<const double> scores_;
  RowDesign design_;
  Tally tally_;
  std::optional<ScoreSample> sample_;
  PairMoments moments_;
  Work* work_;
  Work::Lease lease_;
};

// What an interval from DeLong's standard error promises for rows of this design.
Guarantee DeLongGuarantee(const RowDesign& design, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_SCORER_ESTIMATE_H_
