#include "core/bound/placement_moments.h"

#include <array>
#include <ranges>

namespace rankbound {
namespace {

// How much of the `other` class comes before the first row of one's `own`, with half of a tie.
template <typename Groups>
double MassBefore(const Groups& groups, double ScoreGroup::* own, double ScoreGroup::* other) {
  double mass = 0;
  for (const ScoreGroup& group : groups) {
    if (group.*own > 0) return mass + group.*other / 2;
    mass += group.*other;
  }
  return mass;
}

}  // namespace

TableMoments TableMomentsOf(const Tally& tally, double auc) {
  const double n = tally.positive_mass();
  const double m = tally.negative_mass();
  const double per_positive = 1 / n;
  const double per_negative = 1 / m;
  const auto sums = tally.Sums([=](const Stretch& stretch) {
    PlacementMoments positives{.mean = auc};
    PlacementMoments negatives{.mean = auc};
    double negatives_below = stretch.negatives_below;
    double positives_above = n - stretch.positives_below;
    for (const ScoreGroup& group : stretch.groups) {
      positives.AddPowers((negatives_below + group.negatives / 2) * per_negative, group.positives);
      negatives.AddPowers((positives_above - group.positives / 2) * per_positive, group.negatives);
      negatives_below += group.negatives;
      positives_above -= group.positives;
    }
    return std::array{positives.sums[0], positives.sums[1], positives.sums[2],
                      negatives.sums[0], negatives.sums[1], negatives.sums[2]};
  });
  const auto upwards = tally.groups();
  const auto downwards = std::views::reverse(upwards);
  constexpr auto kPositives = &ScoreGroup::positives;
  constexpr auto kNegatives = &ScoreGroup::negatives;
  return {{.count = n,
           .mean = auc,
           .sums = {sums[0], sums[1], sums[2]},
           .least = MassBefore(upwards, kPositives, kNegatives) * per_negative,
           .most = (m - MassBefore(downwards, kPositives, kNegatives)) * per_negative},
          {.count = m,
           .mean = auc,
           .sums = {sums[3], sums[4], sums[5]},
           .least = MassBefore(downwards, kNegatives, kPositives) * per_positive,
           .most = (n - MassBefore(upwards, kNegatives, kPositives)) * per_positive}};
}

}  // namespace rankbound
