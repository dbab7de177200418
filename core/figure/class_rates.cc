#include "core/figure/class_rates.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/interval/design_guarantee.h"
#include "core/sample/sort.h"

namespace rankbound {

absl::StatusOr<ClassRates> ClassRates::Of(const ScorerEstimate& scorer,
                                          std::optional<double> stated_prevalence, Work& work) {
  const std::span<const double> scores = scorer.scores();
  RB_ASSIGN_OR_RETURN(Work::Lease lease,
                      work.Borrow(RateCurve::kBytesPerRow * scores.size(), "the cut-offs"));
  const std::vector<uint32_t> order = AscendingOrder(scores);
  RB_RETURN_IF_ERROR(work.Check());
  return ClassRates{&scorer, RateCurve(scores, order, scorer.design(), /*positive=*/true),
                    RateCurve(scores, order, scorer.design(), /*positive=*/false),
                    stated_prevalence, std::move(lease)};
}

// A subject may have rows of both classes. With weights, each step costs passes over the rows.
PairOfSamples ClassRates::classes() const {
  const double rows = positives.unit_count() + negatives.unit_count();
  return {.are_independent = design().subjects == nullptr,
          .first_size = positives.unit_count(),
          .second_size = negatives.unit_count(),
          .steps = design().is_plain() || rows < 50'000 ? 32 : 6};
}

Estimate BlankEstimate(double value, std::string_view guaranteed_method,
                       std::string_view approximate_method, const RowDesign& design) {
  const Delta any = *Delta::FromValue(0.5);
  const auto promise = [&](std::string_view method, GuaranteeKind kind) {
    return DesignGuarantee(method, kind, design, any, Sides::kBoth, {assumption::kScorerFixed});
  };
  Estimate estimate{value,
                    {.promise = promise(guaranteed_method, GuaranteeKind::kFiniteSample)},
                    {.promise = promise(approximate_method, GuaranteeKind::kApproximate)}};
  estimate.approximate.promise.Assume({assumption::kManyRows});
  return estimate;
}

void AssumePrevalence(std::optional<double> stated, const RowDesign& design, Estimate& estimate) {
  for (Guarantee* promise : {&estimate.guaranteed.promise, &estimate.approximate.promise}) {
    if (stated) {
      promise->Assume(
          {{assumption::kStatedPrevalenceId,
            fmt::format("As was stated, {} of the population is positive.", Percent(*stated))}});
      continue;
    }
    promise->Assume({assumption::kPrevalenceAsSampled});
    if (design.has_sampling_weights()) promise->Assume({assumption::kSamplingWeights});
  }
}

}  // namespace rankbound
