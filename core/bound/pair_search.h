#ifndef RANKBOUND_CORE_BOUND_PAIR_SEARCH_H_
#define RANKBOUND_CORE_BOUND_PAIR_SEARCH_H_

#include "core/bound/pair_minimum.h"
#include "core/bound/pair_terms.h"
#include "core/bound/unit_bet.h"

// What the pair bets on a whole population share.
namespace rankbound {

// Steps towards the minimum at a stake of 1, and returns a floor under it. It stops early once the
// minimum is known to be below `hopeless`.
inline double SearchedFloor(PairMinimum& minimum, const UnitValues& singles, double hopeless) {
  double floor = minimum.Floor(1, singles);
  for (int step = 0; step < kMostPairSteps; ++step) {
    const double ceiling = minimum.Ceiling(1, singles);
    if (ceiling - floor < kPairMinimumTolerance || ceiling < hopeless) break;
    minimum.Step(1, singles);
    floor = minimum.Floor(1, singles);
  }
  return floor;
}

// For a bet of `scale` times lambda on each A_st - g B_st.
inline UnitFactors::Forecast ForecastOfPairs(const UnitPairs& terms, double scale) {
  const UnitValues ones = UnitValues::Ones(terms.unit_count());
  const UnitValues level = terms.Pull({.outcomes = scale}, ones);
  const UnitValues slope = terms.Pull({.pairs = -scale}, ones);
  return {{level.sum() / 2, slope.sum() / 2},
          {level.square().sum(), 2 * (level * slope).sum(), slope.square().sum()}};
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PAIR_SEARCH_H_
