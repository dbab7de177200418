#include "core/earlier/cuttings.h"

#include <algorithm>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/random.h"

namespace rankbound {
namespace {

// Each row's group, which orders and ties the two classes as their scores do.
std::vector<int32_t> GroupOfEachRow(const ScoreSample& sample, double ScoreGroup::* mass) {
  std::vector<int32_t> rows;
  int32_t rank = 0;
  for (const ScoreGroup& group : sample.groups()) {
    rows.insert(rows.end(), static_cast<size_t>(group.*mass), rank++);
  }
  return rows;
}

// Puts a uniform draw of `count` rows, in uniform order, at the front.
void DrawToFront(std::span<int32_t> rows, size_t count, Random random) {
  for (size_t place = 0; place < count; ++place) {
    std::swap(rows[place], rows[place + random.Below(rows.size() - place)]);
  }
}

float BlockAuc(std::span<const int32_t> positives, std::span<const int32_t> negatives) {
  const bool swapped = positives.size() > negatives.size();
  const std::span<const int32_t> few = swapped ? negatives : positives;
  const std::span<const int32_t> many = swapped ? positives : negatives;
  int32_t balance = 0;
  for (const int32_t one : few) {
    for (const int32_t other : many) balance += (one > other) - (one < other);
  }
  const auto pairs = static_cast<int32_t>(few.size() * many.size());
  return static_cast<float>(pairs + (swapped ? -balance : balance)) / static_cast<float>(2 * pairs);
}

}  // namespace

Cuttings::Cuttings(const ScoreSample& sample, uint64_t seed) {
  const auto rarer = static_cast<double>(sample.rarer_count());
  const double others = std::max(sample.positive_mass(), sample.negative_mass());
  // Larger blocks vary less between cuttings, and fewer blocks allow only smaller bets.
  const double size =
      std::max(1.0, std::round(0.09 * std::sqrt(rarer) * std::pow(rarer / others, 0.2)));
  const auto count = static_cast<size_t>(rarer / size);
  // Beyond this the larger class adds time and no precision.
  const double others_used = std::min({others, 128.0 * count, std::max(rarer, 200'000.0)});
  blocks_.resize(count);
  rarer_per_block_ = rarer / count;
  others_per_block_ = others_used / count;

  const std::array<std::vector<int32_t>, 2> sorted = {
      GroupOfEachRow(sample, &ScoreGroup::positives),
      GroupOfEachRow(sample, &ScoreGroup::negatives)};
  const auto used = [&](int side) {
    return std::min(sorted[side].size(), static_cast<size_t>(others_used));
  };
  ParallelRanges(kCount, 16, [&](size_t begin, size_t end) {
    std::array<std::vector<int32_t>, 2> rows = sorted;
    // The second half repeats the first half's draws from the top down, so that luck cancels.
    if (begin >= kCount / 2) {
      for (std::vector<int32_t>& side : rows) std::reverse(side.begin(), side.end());
    }
    for (size_t cutting = begin; cutting < end; ++cutting) {
      for (const int side : {0, 1}) {
        DrawToFront(rows[side], used(side), Random(seed, 2 * (cutting % (kCount / 2)) + side));
      }
      std::array<size_t, 2> starts{};
      for (size_t block = 0; block < count; ++block) {
        const auto take = [&](int side) {
          const size_t start = std::exchange(starts[side], used(side) * (block + 1) / count);
          return std::span(rows[side]).subspan(start, starts[side] - start);
        };
        blocks_[block][cutting] = BlockAuc(take(0), take(1));
      }
    }
  });
}

}  // namespace rankbound
