#include "core/bound/dominance.h"

#include <algorithm>
#include <cmath>

#include "core/base/delta.h"
#include "core/base/distributions.h"
#include "core/base/logarithms.h"
#include "core/base/search.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

// The smallest level h with P(B > h) <= delta. Among all levels it is the first to rule a mean out.
int64_t UpperQuantile(int64_t terms, double theta, double delta) {
  const auto is_low = [&](int64_t level) { return BinomialTail(terms, theta, level + 1) > delta; };
  const double mean = static_cast<double>(terms) * theta;
  const double guess = mean - NormalQuantile(delta) * std::sqrt(mean * (1 - theta));
  int64_t level = std::clamp<int64_t>(std::llround(guess), 0, terms);
  while (is_low(level)) ++level;
  while (level > 0 && !is_low(level - 1)) --level;
  return level;
}

// With B binomial (k, theta) and h its upper quantile, theta is ruled out if
//
//   kU > h + E(B - h)+ / delta.
//
// See "Dominance" in docs/intervals.md.
double DominanceLowerEnd(double mean, int64_t terms, double delta) {
  const double total = static_cast<double>(terms) * mean;
  const double chernoff = KlLowerInverse(mean, -std::log(delta) / static_cast<double>(terms));
  // Chernoff's end is never above this one. Beyond 10^11 terms the tails lose their accuracy.
  if (terms > 100'000'000'000) return chernoff;
  return LastRuledOut(
      chernoff, mean,
      [&](double theta) {
        const int64_t level = std::min(UpperQuantile(terms, theta, delta), terms - 1);
        return BinomialExcess(terms, theta, level) < delta * (total - static_cast<double>(level));
      },
      /*halvings=*/40);
}

}  // namespace

Interval DominanceInterval(double mean, int64_t terms, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return DominanceLowerEnd(mirrored ? 1 - mean : mean, terms, each.value());
  });
}

Interval DominanceInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  return DominanceInterval(Auc(sample), sample.rarer_count(), delta, sides);
}

}  // namespace rankbound
