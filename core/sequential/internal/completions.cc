#include "core/sequential/internal/completions.h"

#include <algorithm>
#include <vector>

namespace rankbound {
namespace {

// How many of `sorted` lie below `score`, a tie counting half.
double CountBelow(std::span<const double> sorted, double score) {
  const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), score);
  return static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) / 2;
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
  for (const double score : high) reversed += m - CountBelow(low, score);
  std::vector<double> added_by_high = {0};
  for (size_t at = waiting.size(); at-- > 0;) {
    added_by_high.push_back(added_by_high.back() + m - CountBelow(low, waiting[at]));
  }

  double least = 1;
  size_t j = 0;
  for (size_t l = 0; l <= waiting.size(); ++l) {
    if (l > 0) reversed += CountBelow(high, waiting[l - 1]);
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
