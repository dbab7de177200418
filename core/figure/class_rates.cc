#include "core/figure/class_rates.h"

#include "core/base/status.h"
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
  return {.are_independent = design().subjects == nullptr && !design().has_censoring_weights,
          .first_size = positives.unit_count(),
          .second_size = negatives.unit_count(),
          .steps = design().is_plain() || rows < 50'000 ? 32 : 6};
}

}  // namespace rankbound
