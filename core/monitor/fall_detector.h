#ifndef RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_
#define RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_

#include <array>
#include <cstdint>

#include "core/monitor/window_bets.h"

namespace rankbound {

// A window in which some rows still wait for their labels.
struct UnfinishedWindow {
  double positives = 0;
  double negatives = 0;
  double waiting = 0;
  double highest_auc = 1;                     // From AucOverCompletions.
  WindowBets::LogProducts least_on_low = {};  // From LeastOnLow, or zeros.
};

// What one window shows against a floor, which is strictly between 0 and 1. While the window's true
// AUC is at least the floor, each factor has a mean of at most 1.
struct FallEvidence {
  static constexpr int kStakes = 5;

  static FallEvidence Of(const WindowBets& window, double floor);
  // No more than the window will show, however its labels turn out.
  static FallEvidence AtLeast(const UnfinishedWindow& window, double floor);

  // Whether a window that is still open shows a fall by itself, at the `look`th look, from 1.
  bool FiresEarly(int64_t look, double budget) const;

  double pairs = 0;
  std::array<double, kStakes> factors = {1, 1, 1, 1, 1};
};

// Gathers evidence, window by window, that the AUC has fallen below a floor, however long it was
// fine before. While no window's true AUC is below the floor, Add and FiresEarly together fire at
// most once in `budget` positives on average. Derived in docs/monitor-guarantees.md.
struct FallDetector {
  // Returns whether the alarm fires. Start a new detector after that.
  bool Add(const FallEvidence& window, double budget);

  std::array<double, FallEvidence::kStakes> sums = {};
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_
