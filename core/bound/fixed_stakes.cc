#include "core/bound/fixed_stakes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <ranges>

#include "core/bound/matching.h"

namespace rankbound {

FixedStakes::FixedStakes(const UnitValues& reach, const UnitValues& spread, Delta delta,
                         double leeway)
    : falling_(reach.begin(), reach.end()),
      base_stake_(BaseStake(
          [&spread](auto visit) {
            for (const double size : spread) visit(size, 1);
          },
          delta)),
      leeway_(leeway) {
  std::sort(falling_.begin(), falling_.end(), std::greater<>());
  std::partial_sum(falling_.begin(), falling_.end(), std::back_inserter(sums_));
}

// A unit whose reach is above what the stake allows meets the least slack, and then loses on each
// further bit of stake, whatever its outcomes.
double FixedStakes::Stake(double multiple, double centre) const {
  const double wanted = multiple * base_stake_ / std::sqrt(GuessedSpread(centre));
  const double level = LevelWith(leeway_ * multiple * (1 - centre) / 4);
  return std::min(wanted, (1 - kLeastSlack) / (centre * level));
}

// The level above which the reaches add up to `excess`, or the least reach if that is higher.
double FixedStakes::LevelWith(double excess) const {
  const auto level_of_first = [&](size_t count) {
    return (sums_[count - 1] - excess) / static_cast<double>(count);
  };
  const auto counts = std::views::iota(size_t{1}, falling_.size());
  const auto is_too_few = [&](size_t count) { return level_of_first(count) < falling_[count]; };
  const size_t count = 1 + (std::ranges::partition_point(counts, is_too_few) - counts.begin());
  return std::max(level_of_first(count), falling_.back());
}

}  // namespace rankbound
