#ifndef RANKBOUND_CORE_FIGURE_CLASS_RATES_H_
#define RANKBOUND_CORE_FIGURE_CLASS_RATES_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/bound/pair_of_samples.h"
#include "core/figure/figure.h"
#include "core/figure/rate_curve.h"
#include "core/interval/scorer_estimate.h"

namespace rankbound {

// What every question about a threshold starts from. `scorer` must outlive it, and it must stay in
// place while any Figure that was made from it is in use.
struct ClassRates {
  static absl::StatusOr<ClassRates> Of(const ScorerEstimate& scorer,
                                       std::optional<double> stated_prevalence, Work& work);

  const RowDesign& design() const { return scorer->design(); }
  double prevalence() const { return stated_prevalence.value_or(scorer->prevalence()); }
  // The positives first.
  PairOfSamples classes() const;

  const ScorerEstimate* scorer;
  RateCurve positives;
  RateCurve negatives;
  std::optional<double> stated_prevalence;
  Work::Lease lease;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CLASS_RATES_H_
