#include "core/monitor/score_sketch.h"

#include <algorithm>

#include "core/metric/auc.h"

namespace rankbound {

std::vector<double> SketchOfScores(std::span<const double> sorted) {
  const size_t shares = std::min<size_t>(sorted.size(), 16);
  std::vector<double> sketch;
  for (size_t share = 0; share < shares; ++share) {
    sketch.push_back(sorted[(2 * share + 1) * sorted.size() / (2 * shares)]);
  }
  return sketch;
}

void PooledAuc::Add(std::span<const double> sketch, double rows, bool positive) {
  for (const double score : sketch) {
    scores_.push_back(score);
    labels_.push_back(positive ? 1 : 0);
    weights_.push_back(rows / static_cast<double>(sketch.size()));
  }
}

std::optional<double> PooledAuc::Estimate() const {
  Work small;
  const auto tally = Tally::FromWeights(scores_, labels_, weights_, small);
  return tally.ok() ? std::optional(Auc(*tally)) : std::nullopt;
}

}  // namespace rankbound
