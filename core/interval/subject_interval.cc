#include "core/interval/subject_interval.h"

#include "core/base/status.h"
#include "core/interval/internal/unit_interval.h"
#include "core/metric/auc.h"

namespace rankbound {

absl::StatusOr<Bound> SubjectInterval(std::span<const double> scores,
                                      std::span<const uint8_t> labels, const Subjects& subjects,
                                      Delta delta, Sides sides, Work& work) {
  RB_ASSIGN_OR_RETURN(const Tally tally,
                      Tally::FromWeights(scores, labels, subjects.weights(), work));
  return UnitInterval(scores, Auc(tally), {.labels = labels, .subjects = &subjects}, delta, sides,
                      work);
}

}  // namespace rankbound
