#include "core/metric/auc.h"

#include <algorithm>

namespace rankbound {

// U = the sum over the groups of positives * (negatives below + negatives level / 2), over nm.
double Auc(const Tally& tally) {
  // Exact up to 2^63 pairs, and with room in the exponent for any weights.
  long double wins = 0;
  double below = 0;
  for (const ScoreGroup& group : tally.groups()) {
    wins += static_cast<long double>(group.positives) * (below + group.negatives / 2);
    below += group.negatives;
  }
  const long double pairs = static_cast<long double>(tally.positive_mass()) * tally.negative_mass();
  return std::min(1.0, static_cast<double>(wins / pairs));
}

// A positive's placement is (negatives below + negatives level / 2) / m, and a negative's is
// (positives above + positives level / 2) / n. Both have the mean U.
PairMoments PairMomentsOf(const Tally& tally) {
  const double n = tally.positive_mass();
  const double m = tally.negative_mass();
  const double per_positive = 1 / n;
  const double per_negative = 1 / m;
  const double auc = Auc(tally);
  PairMoments moments{.positives = n, .negatives = m, .auc = auc};
  double negatives_below = 0;
  double positives_above = n;
  for (const ScoreGroup& group : tally.groups()) {
    const double positive_gap = (negatives_below + group.negatives / 2 - auc * m) * per_negative;
    const double negative_gap = (positives_above - group.positives / 2 - auc * n) * per_positive;
    moments.positive_spread += group.positives * positive_gap * positive_gap;
    moments.negative_spread += group.negatives * negative_gap * negative_gap;
    moments.tied_share += group.positives * per_positive * group.negatives;
    negatives_below += group.negatives;
    positives_above -= group.positives;
  }
  moments.positive_spread /= n;
  moments.negative_spread /= m;
  moments.tied_share /= m;
  return moments;
}

}  // namespace rankbound
