#include "core/sequential/change_detector.h"

#include <numeric>

namespace rankbound {

// R <- (R + a) (1 + c ((1 - Z) / (1 - f) - 1)) for each stake c, where the block has a positives
// and the AUC Z, and f is the floor. See "The detector" in docs/monitor-guarantees.md.
void ChangeDetector::Add(const StreamBlock& block) {
  // Shares of the wealth staked: the large ones catch a collapse fast, the small ones a slow slide.
  constexpr State kStakes = {0.9, 0.6, 0.35, 0.15, 0.04};
  const double loss_ratio = (1 - block.auc) / (1 - floor_);
  for (size_t bet = 0; bet < sums_.size(); ++bet) {
    sums_[bet] =
        (sums_[bet] + static_cast<double>(block.positives)) * (1 + kStakes[bet] * (loss_ratio - 1));
  }
}

double ChangeDetector::evidence() const {
  return std::accumulate(sums_.begin(), sums_.end(), 0.0) / static_cast<double>(sums_.size());
}

}  // namespace rankbound
