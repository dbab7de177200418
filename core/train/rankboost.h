#ifndef RANKBOUND_CORE_TRAIN_RANKBOOST_H_
#define RANKBOUND_CORE_TRAIN_RANKBOOST_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/random.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/model/model.h"
#include "core/train/binned_features.h"
#include "core/train/class_histogram.h"

namespace rankbound {

struct RankBoostOptions {
  int depth = 1;
  double learning_rate = 0.1;
  // The share of the features that each tree may use.
  double feature_share = 1;
  uint64_t seed = 0;
  // Use only this many features: those whose stumps gain most in the first round.
  std::optional<int> max_features;
  // For each feature, or none: 1 if the score must rise with it, -1 if it must fall, else 0.
  std::vector<int8_t> signs;
  // For each row of the features, or none: its sampling weight.
  std::vector<double> row_weights;
};

// Bipartite RankBoost (Freund, Iyer, Schapire and Singer, 2003). It lowers the mean over all pairs
// of exp(negative's score - positive's score), which is the product of a mean over the positives
// and one over the negatives. So a pair's weight is the product of its rows' weights, and a round
// takes time linear in the rows. Each round adds a tree fitted to those weights.
class RankBoost {
 public:
  // `rows` are rows of `x`, which must outlive the learner.
  static absl::StatusOr<std::unique_ptr<RankBoost>> Create(const BinnedFeatures& x, RowSet rows,
                                                           const RankBoostOptions& options,
                                                           Work& work);

  Tree NextTree();

  // The mean over the pairs, after the trees so far.
  double loss() const { return loss_; }

 private:
  RankBoost(const BinnedFeatures& x, RowSet rows, const RankBoostOptions& options);

  // Grows the node whose histogram is histograms_[slot]; later slots are free.
  void Grow(size_t node, const NodeRows& rows, int depth, size_t slot, Interval range, Tree& tree);
  // `range` is what the monotone splits above a node leave to its leaves.
  double LeafValue(ClassMass mass, Interval range) const;
  void MakeLeaf(size_t node, const NodeRows& rows, ClassMass mass, Interval range, Tree& tree);
  NodeRows Root();
  void KeepBestFeatures(size_t count);
  std::array<NodeRows, 2> Partition(const NodeRows& rows, const BinSplit& split);
  void Reweigh();

  struct Leaf {
    NodeRows rows;
    ClassMass mass;
    double value;
  };

  const BinnedFeatures& x_;
  const RowSet rows_;
  const RankBoostOptions options_;
  Work::Lease lease_;
  Random random_;
  double loss_ = 1;
  std::vector<float> weights_;  // By row of x_. Each class's sum to 1.
  std::vector<uint32_t> order_;
  std::vector<uint32_t> spare_;
  std::vector<uint32_t> all_features_;
  std::vector<uint32_t> features_;
  std::vector<ClassHistogram> histograms_;
  std::vector<Leaf> leaves_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_RANKBOOST_H_
