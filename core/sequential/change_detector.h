#ifndef RANKBOUND_CORE_SEQUENTIAL_CHANGE_DETECTOR_H_
#define RANKBOUND_CORE_SEQUENTIAL_CHANGE_DETECTOR_H_

#include <array>

#include "core/sequential/block_builder.h"

namespace rankbound {

// Gathers evidence that a stream's AUC has fallen below a floor, however long it was fine before.
//
// While each block's AUC has a mean of at least the floor given the earlier blocks, evidence()
// reaches A at most once in A positives on average. Derived in docs/monitor-guarantees.md.
class ChangeDetector {
 public:
  // One sum for each of five bets.
  using State = std::array<double, 5>;

  // `floor` is strictly between 0 and 1.
  explicit ChangeDetector(double floor, const State& state = {}) : floor_(floor), sums_(state) {}

  void Add(const StreamBlock& block);
  double evidence() const;
  void Restart() { sums_ = {}; }

  const State& state() const { return sums_; }

 private:
  double floor_;
  State sums_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SEQUENTIAL_CHANGE_DETECTOR_H_
