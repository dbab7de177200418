#include "core/sequential/block_builder.h"

#include <algorithm>

namespace rankbound {
namespace {

// A block waits for as many of the commoner class as come with one row of the rarer. Past nine,
// waiting costs more in delay than it saves in variance.
int64_t RowsNeeded(int64_t seen, int64_t others_seen) {
  return std::clamp<int64_t>(seen / (others_seen + 1), BlockBuilder::kLeastOfAClass, 9);
}

// At least one class is small, so this is linear in the size of the block.
double AucOfBlock(const std::vector<double>& positives, const std::vector<double>& negatives) {
  int64_t half_wins = 0;
  for (const double positive : positives) {
    for (const double negative : negatives) {
      half_wins += static_cast<int>(positive > negative) + static_cast<int>(positive >= negative);
    }
  }
  return static_cast<double>(half_wins) /
         static_cast<double>(2 * positives.size() * negatives.size());
}

}  // namespace

std::optional<StreamBlock> BlockBuilder::Add(double score, bool positive) {
  auto& [positives_seen, negatives_seen, positives, negatives] = state_;
  ++(positive ? positives_seen : negatives_seen);
  std::vector<double>& own_class = positive ? positives : negatives;
  // Bounds the memory when the other class stays away. The older half would add next to nothing.
  constexpr size_t kMostOfAClass = 512;
  if (own_class.size() >= kMostOfAClass) {
    own_class.erase(own_class.begin(), own_class.begin() + kMostOfAClass / 2);
  }
  own_class.push_back(score);

  if (std::ssize(positives) < RowsNeeded(positives_seen, negatives_seen) ||
      std::ssize(negatives) < RowsNeeded(negatives_seen, positives_seen)) {
    return std::nullopt;
  }
  const StreamBlock block = {AucOfBlock(positives, negatives), std::ssize(positives)};
  positives.clear();
  negatives.clear();
  return block;
}

}  // namespace rankbound
