#ifndef RANKBOUND_CORE_EARLIER_CUTTINGS_H_
#define RANKBOUND_CORE_EARLIER_CUTTINGS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/sample/score_sample.h"

namespace rankbound {

// A sample cut at random into disjoint blocks, many times over. Within one cutting the blocks' AUCs
// are independent, and the mean of each is the true AUC. The draws are seeded and start from the
// sorted rows, so neither the order of the rows nor the thread count matters.
class Cuttings {
 public:
  static constexpr int kCount = 128;
  // Each cutting's value for one block.
  using Lanes = std::array<float, kCount>;

  // The shape of the blocks depends on the class counts alone. Takes 4 bytes a row for each thread.
  Cuttings(const ScoreSample& sample, uint64_t seed);

  std::span<const Lanes> blocks() const { return blocks_; }
  // The mean number of rows in a block, of the rarer class and of the other.
  double rarer_per_block() const { return rarer_per_block_; }
  double others_per_block() const { return others_per_block_; }

 private:
  std::vector<Lanes> blocks_;
  double rarer_per_block_;
  double others_per_block_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_EARLIER_CUTTINGS_H_
