#ifndef RANKBOUND_CORE_BOUND_STAKE_LADDER_H_
#define RANKBOUND_CORE_BOUND_STAKE_LADDER_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/base/delta.h"

// How the bets on units of fixed sizes choose their stakes. Any choice that does not look at the
// scores is valid, so these numbers only set the width.
namespace rankbound {

// The part of its own wealth that a unit keeps out of any bet, however large it is.
inline constexpr double kLeastSlack = 0.05;

struct Rung {
  double multiple;  // Of the base stake.
  double share;     // Of the starting wealth.
};

inline constexpr std::array<Rung, 4> kStakeLadder = {
    {{0.4, 0.05}, {0.8, 0.67}, {1.6, 0.23}, {3.2, 0.05}}};
// Two scorers' outcomes differ by less than either varies, and nothing says by how much less.
inline constexpr std::array<Rung, 5> kDifferenceLadder = {
    {{0.8, 0.1}, {1.5, 0.35}, {2.6, 0.3}, {4.5, 0.15}, {9, 0.1}}};

inline std::span<const Rung> LadderFor(bool is_difference) {
  return is_difference ? std::span<const Rung>(kDifferenceLadder) : kStakeLadder;
}

// The base stake times the standard deviation of an outcome: the x at which the sum over the units
// of min(x size, 1/2)^2 is 2 ln(2 / delta). The limit keeps a few large units from holding down the
// stake on all others. `each_size` calls its argument with each size and how many units have it.
template <typename EachSize>
double BaseStake(EachSize each_size, Delta delta) {
  constexpr int kRounds = 6;
  double stake = 0;
  for (int round = 0; round < kRounds; ++round) {
    double room = 2 * std::log(2 / delta.value());
    double squares = 0;
    each_size([&](double size, double units) {
      const bool is_limited = stake * size >= 0.5;
      room -= is_limited ? units / 4 : 0;
      squares += is_limited ? 0 : units * size * size;
    });
    if (squares == 0 || room <= squares * stake * stake * (1 + 1e-9)) break;
    stake = std::sqrt(room / squares);
  }
  return stake;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_STAKE_LADDER_H_
