#ifndef RANKBOUND_CORE_BOUND_PLACEMENT_MOMENTS_H_
#define RANKBOUND_CORE_BOUND_PLACEMENT_MOMENTS_H_

#include <algorithm>

#include "core/sample/tally.h"

namespace rankbound {

// The shape of one class's placements. A row's placement is the mean of a pair's outcome, a number
// from 0 to 1, over the rows of the other class.
struct PlacementMoments {
  // Adds `rows` rows. `count` and `mean` must already be those of the whole class.
  void Add(double placement, double rows) {
    if (rows == 0) return;
    AddPowers(placement, rows);
    least = std::min(least, placement);
    most = std::max(most, placement);
  }
  // The same, but for `least` and `most`, and with no branch.
  void AddPowers(double placement, double rows) {
    const double gap = placement - mean;
    const double square = rows * gap * gap;
    sums[0] += square;
    sums[1] += square * gap;
    sums[2] += square * gap * gap;
  }

  // The mean of (placement - mean)^order, for an order of 2, 3 or 4.
  double Central(int order) const { return sums[order - 2] / count; }

  // Those of 1 - placement.
  PlacementMoments Mirrored() const {
    return {count, 1 - mean, {sums[0], -sums[1], sums[2]}, 1 - most, 1 - least};
  }

  double count = 0;
  double mean = 0;
  double sums[3] = {0, 0, 0};
  double least = 1;
  double most = 0;
};

// All that the two-stage and the joint bound need of a table of outcomes.
struct TableMoments {
  TableMoments Mirrored() const { return {positives.Mirrored(), negatives.Mirrored()}; }

  PlacementMoments positives;
  PlacementMoments negatives;
};

// For the outcomes behind an AUC. `auc` is Auc(tally).
TableMoments TableMomentsOf(const Tally& tally, double auc);

// h = nm / (n + m). The variance of an AUC falls as 1 / h.
inline double EffectiveRows(double positives, double negatives) {
  return positives * negatives / (positives + negatives);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PLACEMENT_MOMENTS_H_
