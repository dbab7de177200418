#include "core/certify/pairs.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"

namespace rankbound {

std::vector<RowPair> PairsOf(LabelledView rows, size_t limit, Random random) {
  const size_t n = rows.positive_count;
  const size_t m = rows.negative_count();
  std::vector<RowPair> pairs(std::min(n * m, limit));
  for (size_t index = 0; index < pairs.size(); ++index) {
    const uint64_t number = n * m <= limit ? index : random.Below(n * m);
    pairs[index] = {static_cast<uint32_t>(number / m), static_cast<uint32_t>(n + number % m)};
  }
  return pairs;
}

std::vector<RowPair> MatchedPairsOf(LabelledView rows, size_t limit, Random random) {
  const size_t n = rows.positive_count;
  const size_t m = rows.negative_count();
  if (n * m <= limit) return PairsOf(rows, limit, random);
  const size_t rarer = std::min(n, m);
  std::vector<uint32_t> partners(std::max(n, m));
  std::iota(partners.begin(), partners.end(), 0);
  random.Shuffle(std::span(partners));
  std::vector<RowPair> pairs;
  const size_t matchings = std::max<size_t>(1, limit / rarer);
  pairs.reserve(matchings * rarer);
  for (size_t matching = 0; matching < matchings; ++matching) {
    // Each matching goes on around the partners where the last one ended, one further every lap.
    const size_t start = matching * rarer + matching * rarer / partners.size();
    for (uint32_t own = 0; own < rarer; ++own) {
      const uint32_t partner = partners[(start + own) % partners.size()];
      const auto first_negative = static_cast<uint32_t>(n);
      pairs.push_back(n <= m ? RowPair{own, first_negative + partner}
                             : RowPair{partner, first_negative + own});
    }
  }
  return pairs;
}

absl::StatusOr<std::vector<double>> PairDistances(FeatureView x, const Kernel& kernel,
                                                  std::span<const RowPair> pairs, Work& work) {
  std::vector<double> distances(pairs.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(
      pairs.size(), RowsPerTask(x.width + 64), work, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
          distances[index] =
              kernel.Distance(x.row(pairs[index].positive), x.row(pairs[index].negative));
        }
      }));
  return distances;
}

absl::StatusOr<std::vector<double>> NormalisedMargins(const RankedRows& sample,
                                                      std::span<const RowPair> pairs, Work& work) {
  RB_ASSIGN_OR_RETURN(std::vector<double> margins,
                      PairDistances(sample.rows.x, sample.kernel, pairs, work));
  for (size_t index = 0; index < pairs.size(); ++index) {
    const double divisor = margins[index] * sample.geometry.norm;
    const double gap = sample.scores[pairs[index].positive] - sample.scores[pairs[index].negative];
    margins[index] = divisor > 0 ? std::clamp(gap / divisor, -1.0, 1.0) : 0;
  }
  return margins;
}

}  // namespace rankbound
