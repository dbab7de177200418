#include "core/sample/tally.h"

#include "core/base/status.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {

Tally::Tally(BigVector<ScoreGroup> groups) : groups_(std::move(groups)) {
  for (const ScoreGroup& group : groups_) {
    positive_mass_ += group.positives;
    negative_mass_ += group.negatives;
  }
}

absl::StatusOr<Tally> Tally::FromWeights(std::span<const double> scores,
                                         std::span<const uint8_t> labels,
                                         std::span<const double> weights, Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(scores.size(), labels.size(), "scores"));
  RB_RETURN_IF_ERROR(CheckOnePerLabel(weights.size(), labels.size(), "weights"));
  RB_RETURN_IF_ERROR(CheckScores(scores));
  RB_RETURN_IF_ERROR(CheckWeights(weights));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(std::ssize(scores) * (4 + sizeof(ScoreGroup)), "sorting"));
  const std::vector<uint32_t> order = AscendingOrder(scores);
  RB_RETURN_IF_ERROR(work.Check());

  BigVector<ScoreGroup> groups;
  for (size_t place = 0; place < order.size();) {
    ScoreGroup group{.score = scores[order[place]] + 0.0};
    for (; place < order.size() && scores[order[place]] == group.score; ++place) {
      (labels[order[place]] ? group.positives : group.negatives) += weights[order[place]];
    }
    Append(group, groups);
  }
  Tally tally(std::move(groups));
  RB_RETURN_IF_ERROR(CheckBothClasses(tally.positive_mass(), tally.negative_mass()));
  return tally;
}

}  // namespace rankbound
