#include "core/bound/rate_slack.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/logarithms.h"
#include "core/base/search.h"

namespace rankbound {
namespace {

constexpr int kRateHalvings = 24;

double LogPoisson(double count, double mean) {
  if (mean <= 0) return count == 0 ? 0 : -HUGE_VAL;
  int sign = 0;
  return count * std::log(mean) - mean - lgamma_r(count + 1, &sign);
}

// distance = sqrt(c / 2n) and relative_entropy = (c + 2) / n, for the least c at which the exact
// chance of crossing an edge is delta.
RateSlack SlackByOrderStatistics(int count, Delta delta) {
  const auto slack_at = [count](double c) {
    return RateSlack{std::sqrt(c / (2 * count)), (c + 2) / count};
  };
  const auto spare = [&](double c) {
    return std::log(delta.value() / ChanceOfCrossing(count, slack_at(c)));
  };
  const double ample = std::log(4 * count / delta.value());
  const double too_few = std::log(1 / delta.value()) / 4;
  return slack_at(LastWithExcess({ample, spare(ample)}, {too_few, spare(too_few)}, spare, 0.01));
}

}  // namespace

// Three quarters of delta buy the Dvoretzky-Kiefer-Wolfowitz distance. The rest buys a Chernoff
// bound on each order statistic, which is the tighter near rates of 0 and 1:
//
//   distance = sqrt(ln(1 / delta1) / 2n),   relative_entropy = ln(n / delta2) / n.
RateSlack SlackByInequalities(double count, Delta delta) {
  return {.distance = std::sqrt(std::log(1 / delta.Share(0.75).value()) / (2 * count)),
          .relative_entropy = std::log(count / delta.Share(0.25).value()) / count};
}

// The largest p with p - q <= distance and kl(q || p) <= relative_entropy, or a little more.
double HighestRate(double rate, RateSlack slack) {
  const double farthest = std::min(1.0, rate + slack.distance);
  const auto is_too_far = [&](double truth) {
    return BinaryKl(rate, truth) > slack.relative_entropy;
  };
  return is_too_far(farthest) ? LastRuledOut(farthest, rate, is_too_far, kRateHalvings) : farthest;
}

double LowestRate(double rate, RateSlack slack) { return 1 - HighestRate(1 - rate, slack); }

// Nothing crosses if, for each i, more than i of the uniform scores lie below h_i =
// HighestRate(i/n). That chance is followed along for a Poisson process of rate n, and then
// conditioned on n points. Every term that is left out makes the result larger.
double ChanceOfCrossing(int count, RateSlack slack) {
  constexpr double kNegligible = 1e-18;
  std::vector<double> chances = {1};  // Of each number of points so far, from `fewest` up.
  std::vector<double> next;
  int fewest = 0;
  double time = 0;
  for (; fewest < count; ++fewest) {
    const double highest = HighestRate(static_cast<double>(fewest) / count, slack);
    if (highest == 1) break;
    const double edge = std::max(time, highest - std::ldexp(slack.distance, -kRateHalvings));
    const double mean = count * (edge - time);
    time = edge;
    next.clear();
    double chance = std::exp(-mean);
    for (size_t points = 0; points <= mean || chance > kNegligible; chance *= mean / ++points) {
      next.resize(chances.size() + points);
      for (size_t had = 0; had < chances.size(); ++had) next[had + points] += chance * chances[had];
    }
    next.resize(std::min<size_t>(next.size(), count - fewest + 1));
    while (next.size() > 1 && next.back() < kNegligible) next.pop_back();
    chances.assign(next.begin() + 1, next.end());
  }
  double stays_inside = 0;
  for (size_t extra = 0; extra < chances.size(); ++extra) {
    const double rest = count - fewest - static_cast<double>(extra);
    stays_inside +=
        chances[extra] * std::exp(LogPoisson(rest, count * (1 - time)) - LogPoisson(count, count));
  }
  constexpr double kRoundingError = 1e-10;
  return std::max(0.0, 1 - stays_inside) + kRoundingError;
}

RateSlack SlackOfClass(double count, Delta delta) {
  constexpr double kMostRowsForExactChance = 2000;
  constexpr double kLeastDeltaForExactChance = 1e-7;
  if (count > kMostRowsForExactChance || delta.value() < kLeastDeltaForExactChance) {
    return SlackByInequalities(count, delta);
  }
  // One request asks for the same slack several times.
  thread_local std::map<std::pair<double, double>, RateSlack> recent;
  if (recent.size() > 64) recent.clear();
  const auto [known, is_new] = recent.try_emplace({count, delta.value()});
  if (is_new) known->second = SlackByOrderStatistics(static_cast<int>(count), delta);
  return known->second;
}

}  // namespace rankbound
