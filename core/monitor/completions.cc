#include "core/monitor/completions.h"

#include <algorithm>
#include <vector>

namespace rankbound {
namespace {

// For each of the rising `scores`, how many of `sorted` lie below it, a tie counting half.
std::vector<double> CountsBelow(std::span<const double> sorted, std::span<const double> scores) {
  std::vector<double> counts;
  counts.reserve(scores.size());
  size_t below = 0;
  size_t not_above = 0;
  for (const double score : scores) {
    while (below < sorted.size() && sorted[below] < score) ++below;
    while (not_above < sorted.size() && sorted[not_above] <= score) ++not_above;
    counts.push_back(static_cast<double>(below + not_above) / 2);
  }
  return counts;
}

// The least share of pairs in which a row of `high` lies below one of `low`. If j waiting rows join
// `high` and l join `low`, that share is at least (S + H(j) + L(l)) / ((n + j) (m + l)). S counts
// such pairs among the labelled rows, H(j) those that the j highest waiting rows would add, and
// L(l) those of the l lowest.
double LeastShareReversed(std::span<const double> high, std::span<const double> low,
                          std::span<const double> waiting) {
  const auto n = static_cast<double>(high.size());
  const auto m = static_cast<double>(low.size());
  double reversed = 0;
  for (const double below : CountsBelow(low, high)) reversed += m - below;
  const std::vector<double> lows_below = CountsBelow(low, waiting);
  const std::vector<double> highs_below = CountsBelow(high, waiting);
  std::vector<double> added_by_high = {0};
  for (size_t at = waiting.size(); at-- > 0;) {
    added_by_high.push_back(added_by_high.back() + m - lows_below[at]);
  }

  double least = 1;
  size_t j = 0;
  for (size_t l = 0; l <= waiting.size(); ++l) {
    if (l > 0) reversed += highs_below[l - 1];
    const auto per_row = [&](size_t joined) {
      return (reversed + added_by_high[joined]) / (n + static_cast<double>(joined));
    };
    // H is convex, so the best j is where the ratio stops falling. That point only rises with l.
    j = std::min(j, waiting.size() - l);
    while (j + l < waiting.size() && per_row(j + 1) <= per_row(j)) ++j;
    least = std::min(least, per_row(j) / (m + static_cast<double>(l)));
  }
  return least;
}

}  // namespace

Interval AucOverCompletions(std::span<const double> positives, std::span<const double> negatives,
                            std::span<const double> waiting) {
  if (positives.empty() || negatives.empty()) return {};
  const auto [winners, losers] = std::pair(positives, negatives);
  return {LeastShareReversed(losers, winners, waiting),
          1 - LeastShareReversed(winners, losers, waiting)};
}

}  // namespace rankbound
