#include "core/interval/baselines.h"

#include <algorithm>
#include <cmath>

#include "core/base/kl.h"
#include "core/interval/ends.h"

namespace rankbound {

Interval ChernoffInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return KlLowerInverse(mirrored ? 1 - moments.auc : moments.auc,
                          -std::log(each.value()) / std::min(moments.positives, moments.negatives));
  });
}

Interval AgarwalInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double reach =
        std::sqrt(-std::log(each.value()) * (1 / moments.positives + 1 / moments.negatives) / 2);
    return std::max(0.0, (mirrored ? 1 - moments.auc : moments.auc) - reach);
  });
}

}  // namespace rankbound
