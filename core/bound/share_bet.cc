#include "core/bound/share_bet.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/base/logarithms.h"
#include "core/bound/stake_ladder.h"

namespace rankbound {

ShareBet::ShareBet(std::span<const double> parts, std::span<const double> wholes) {
  absl::flat_hash_map<std::pair<double, double>, double> counts;
  double total = 0;
  for (size_t unit = 0; unit < wholes.size(); ++unit) {
    if (wholes[unit] > 0) ++counts[{parts[unit], wholes[unit]}];
    total += wholes[unit];
  }
  for (const auto& [kind, units] : counts) {
    kinds_.push_back({std::min(kind.first, kind.second) / total, kind.second / total, units});
  }
  // The order of a hash map changes from run to run, and with it the last digits of a sum.
  std::sort(kinds_.begin(), kinds_.end(), [](const Kind& a, const Kind& b) {
    return std::tie(a.whole, a.part) < std::tie(b.whole, b.part);
  });
}

double ShareBet::Evidence(double share, Delta delta) const {
  // Ruling out a larger share rules out this one too.
  const double g = std::max(share, 1e-12);
  if (g >= 1) return -1;
  const auto each_size = [this](auto visit) {
    for (const Kind& kind : kinds_) visit(kind.whole, kind.units);
  };
  const double base = BaseStake(each_size, delta) / std::sqrt(g * (1 - g));
  const double largest_useful = (1 - kLeastSlack) / (g * kinds_.front().whole);
  std::vector<double> logs;
  for (const Rung& rung : kStakeLadder) {
    const double stake = std::min(rung.multiple * base, largest_useful);
    double log_wealth = std::log(rung.share) - stake * g;
    for (const Kind& kind : kinds_) {
      const double slack = std::max(1 - stake * g * kind.whole, kLeastSlack);
      log_wealth += kind.units * (std::log(stake * kind.part + slack) + 1 - slack);
    }
    logs.push_back(log_wealth);
  }
  return LogSumExp(logs) + std::log(delta.value());
}

ShareBet ShareBet::Mirrored() const {
  ShareBet mirrored = *this;
  for (Kind& kind : mirrored.kinds_) kind.part = kind.whole - kind.part;
  return mirrored;
}

}  // namespace rankbound
