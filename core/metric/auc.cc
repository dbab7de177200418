#include "core/metric/auc.h"

#include <algorithm>
#include <array>

namespace rankbound {

// U = the sum over the groups of positives * (negatives below + negatives level / 2), over nm.
double Auc(const Tally& tally) {
  // Exact up to 2^63 pairs, and with room in the exponent for any weights.
  const auto [wins] = tally.Sums([](const Stretch& stretch) {
    long double sum = 0;
    double below = stretch.negatives_below;
    for (const ScoreGroup& group : stretch.groups) {
      sum += static_cast<long double>(group.positives) * (below + group.negatives / 2);
      below += group.negatives;
    }
    return std::array{sum};
  });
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
  const auto [positive_squares, negative_squares, ties] = tally.Sums([=](const Stretch& stretch) {
    std::array<double, 3> sums{};
    double negatives_below = stretch.negatives_below;
    double positives_above = n - stretch.positives_below;
    for (const ScoreGroup& group : stretch.groups) {
      const double positive_gap = (negatives_below + group.negatives / 2 - auc * m) * per_negative;
      const double negative_gap = (positives_above - group.positives / 2 - auc * n) * per_positive;
      sums[0] += group.positives * positive_gap * positive_gap;
      sums[1] += group.negatives * negative_gap * negative_gap;
      sums[2] += group.positives * per_positive * group.negatives;
      negatives_below += group.negatives;
      positives_above -= group.positives;
    }
    return sums;
  });
  return {.positives = n,
          .negatives = m,
          .auc = auc,
          .tied_share = ties / m,
          .positive_spread = positive_squares / n,
          .negative_spread = negative_squares / m};
}

}  // namespace rankbound
