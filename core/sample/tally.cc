#include "core/sample/tally.h"

#include "core/base/status.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {

Tally::Tally(BigVector<ScoreGroup> groups, double positive_mass, double negative_mass)
    : groups_(std::make_shared<const BigVector<ScoreGroup>>(std::move(groups))),
      positive_mass_(positive_mass),
      negative_mass_(negative_mass) {}

Tally::Tally(BigVector<ScoreGroup> groups) : Tally(std::move(groups), 0, 0) {
  for (const ScoreGroup& group : *groups_) {
    positive_mass_ += group.positives;
    negative_mass_ += group.negatives;
  }
}

absl::StatusOr<Tally> Tally::FromWeights(std::span<const double> scores,
                                         std::span<const uint8_t> labels,
                                         std::span<const double> weights, Work& work) {
  return FromMasses(scores, labels, weights, "weight", work);
}

absl::StatusOr<Tally> Tally::FromMasses(std::span<const double> scores,
                                        std::span<const uint8_t> labels,
                                        std::span<const double> weights, std::string_view what,
                                        Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(scores.size(), labels.size(), "scores"));
  RB_RETURN_IF_ERROR(CheckOnePerLabel(weights.size(), labels.size(), "weights"));
  RB_RETURN_IF_ERROR(CheckScores(scores));
  RB_RETURN_IF_ERROR(CheckWeights(weights));
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow(std::ssize(scores) * (sizeof(uint32_t) + sizeof(ScoreGroup)), "sorting"));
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
  if (tally.positive_mass() > 0 && tally.negative_mass() > 0) return tally;
  return WeightlessClass(labels, /*positive=*/tally.positive_mass() == 0, what);
}

}  // namespace rankbound
