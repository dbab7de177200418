#include "core/sample/tally.h"

#include <utility>

#include "core/base/status.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {

Tally::Tally(BigVector<ScoreGroup> groups) {
  constexpr size_t kStretch = 1 << 14;
  const auto shared = std::make_shared<Shared>(Shared{std::move(groups)});
  shared->stretches.resize((shared->groups.size() + kStretch - 1) / kStretch);
  // Each stretch first gets its own masses, in the place of those below.
  ParallelRanges(shared->groups.size(), kStretch, [&](size_t begin, size_t end) {
    Stretch own{std::span(shared->groups).subspan(begin, end - begin)};
    for (const ScoreGroup& group : own.groups) {
      own.positives_below += group.positives;
      own.negatives_below += group.negatives;
    }
    shared->stretches[begin / kStretch] = own;
  });
  for (size_t index = shared->stretches.size(); index-- > 1;) {
    const Stretch& above = shared->stretches[index];
    shared->stretches[index - 1].positives_above = above.positives_above + above.positives_below;
    shared->stretches[index - 1].negatives_above = above.negatives_above + above.negatives_below;
  }
  for (Stretch& stretch : shared->stretches) {
    positive_mass_ += std::exchange(stretch.positives_below, positive_mass_);
    negative_mass_ += std::exchange(stretch.negatives_below, negative_mass_);
  }
  shared_ = shared;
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
