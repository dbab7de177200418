#include "core/bound/placement_moments.h"

namespace rankbound {

TableMoments TableMomentsOf(const Tally& tally, double auc) {
  const double n = tally.positive_mass();
  const double m = tally.negative_mass();
  const double per_positive = 1 / n;
  const double per_negative = 1 / m;
  PlacementMoments positives{.count = n, .mean = auc};
  PlacementMoments negatives{.count = m, .mean = auc};
  double negatives_below = 0;
  double positives_above = n;
  for (const ScoreGroup& group : tally.groups()) {
    positives.Add((negatives_below + group.negatives / 2) * per_negative, group.positives);
    negatives.Add((positives_above - group.positives / 2) * per_positive, group.negatives);
    negatives_below += group.negatives;
    positives_above -= group.positives;
  }
  return {positives, negatives};
}

}  // namespace rankbound
