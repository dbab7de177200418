#ifndef RANKBOUND_CORE_BOUND_FIXED_STAKES_H_
#define RANKBOUND_CORE_BOUND_FIXED_STAKES_H_

#include <vector>

#include "core/base/delta.h"
#include "core/bound/pair_terms.h"
#include "core/bound/stake_ladder.h"

namespace rankbound {

// The stakes of a pair bet on units of fixed sizes, for a mean outcome near some `centre`. They
// set its width, and never its validity. Listed in docs/sample-bounds.md.
class FixedStakes {
 public:
  // `spread` is each unit's standard deviation, over that of one row's placement. The less
  // `leeway`, the fewer units may be too large for a stake.
  FixedStakes(const UnitValues& reach, const UnitValues& spread, Delta delta, double leeway = 1);

  double Stake(double multiple, double centre) const;

 private:
  double LevelWith(double excess) const;

  std::vector<double> falling_;  // The reaches.
  std::vector<double> sums_;
  double base_stake_;
  double leeway_;
};

inline UnitValues SpreadOf(const FixedPairs::Sizes& sizes) {
  return (sizes.positive.square() + sizes.negative.square()).sqrt();
}

// What each unit keeps out of the bet, so that it breaks even if its outcomes average `centre`.
inline UnitValues Slacks(double stake, double centre, const UnitValues& reach) {
  return (1 - stake * centre * reach).max(kLeastSlack);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_FIXED_STAKES_H_
