#ifndef RANKBOUND_CORE_SEQUENTIAL_BLOCK_BUILDER_H_
#define RANKBOUND_CORE_SEQUENTIAL_BLOCK_BUILDER_H_

#include <cstdint>
#include <optional>
#include <vector>

namespace rankbound {

// Consecutive rows of a stream that hold enough of both classes.
struct StreamBlock {
  double auc = 0;
  int64_t positives = 0;
};

// Cuts a stream into blocks. Where a block ends depends on the labels alone, so each block's AUC
// has the true AUC as its mean whatever came before. See docs/monitor-guarantees.md.
class BlockBuilder {
 public:
  static constexpr int64_t kLeastOfAClass = 2;

  struct State {
    int64_t positives_seen = 0;
    int64_t negatives_seen = 0;
    std::vector<double> open_positives;
    std::vector<double> open_negatives;
  };

  BlockBuilder() = default;
  explicit BlockBuilder(State state) : state_(std::move(state)) {}

  // Returns the block that this row closes, if it does. `score` must not be NaN.
  std::optional<StreamBlock> Add(double score, bool positive);

  const State& state() const { return state_; }

 private:
  State state_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SEQUENTIAL_BLOCK_BUILDER_H_
