#ifndef RANKBOUND_CORE_INTERVAL_DIFFERENCE_ESTIMATE_H_
#define RANKBOUND_CORE_INTERVAL_DIFFERENCE_ESTIMATE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/interval/paired_bet.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

// AUC(A) - AUC(B) on the same rows, with the bounds that their design allows. Both estimates and
// `work` must outlive it.
class DifferenceEstimate {
 public:
  // Guaranteed is narrowest for two-sided intervals at `delta`, and valid for any.
  static absl::StatusOr<DifferenceEstimate> Of(const ScorerEstimate& a, const ScorerEstimate& b,
                                               Delta delta, Work& work);

  double value() const { return a_->auc() - b_->auc(); }
  // DeLong's. Empty where it is undefined or zero.
  absl::StatusOr<std::optional<double>> StandardError(Work& work) const;
  // Needs a design that allows a guarantee.
  absl::StatusOr<Bound> Guaranteed(Delta delta, Sides sides) const;

 private:
  DifferenceEstimate(const ScorerEstimate& a, const ScorerEstimate& b, Work& work)
      : a_(&a), b_(&b), work_(&work) {}

  const ScorerEstimate* a_;
  const ScorerEstimate* b_;
  Work* work_;
  std::optional<double> standard_error_;
  std::optional<PairedBet> bet_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_DIFFERENCE_ESTIMATE_H_
