#include "core/interval/baselines.h"

#include <algorithm>
#include <cmath>

#include "core/base/kl.h"
#include "core/interval/ends.h"

namespace rankbound {

// The least theta with k kl(U || theta) <= ln(1 / delta).
Interval ChernoffInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return KlLowerInverse(mirrored ? 1 - moments.auc : moments.auc,
                          -std::log(each.value()) / std::min(moments.positives, moments.negatives));
  });
}

// U - sqrt((1/n + 1/m) ln(1 / delta) / 2).
Interval AgarwalInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double reach =
        std::sqrt(-std::log(each.value()) * (1 / moments.positives + 1 / moments.negatives) / 2);
    return std::max(0.0, (mirrored ? 1 - moments.auc : moments.auc) - reach);
  });
}

}  // namespace rankbound
