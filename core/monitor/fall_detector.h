#ifndef RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_
#define RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_

#include <array>
#include <cstdint>

#include "core/monitor/window_bets.h"

namespace rankbound {

// What a window can come to show once its unlabelled rows have their labels.
struct UnfinishedWindow {
  // Of one sample, with no more known of it than its counts.
  static UnfinishedWindow OfCounts(double positives, double negatives, double waiting);

  // Of two samples that are bet on together.
  UnfinishedWindow& operator+=(const UnfinishedWindow& other);

  // No more than the bets on its AUC will show, whatever the labels. `seen` are those on the
  // labelled rows, and give only the estimate.
  WindowBets LeastBets(const WindowBets& seen) const;

  double least_pairs = 0;
  double most_pairs = 0;
  Interval auc;                               // From AucOverCompletions.
  WindowBets::LogProducts least_on_low = {};  // From LeastOnLow, or zeros.
};

// What one window shows against a floor, which is strictly between 0 and 1. While the window's true
// AUC is at least the floor, each factor has a mean of at most 1.
struct FallEvidence {
  static constexpr int kStakes = 5;

  static FallEvidence Of(const WindowBets& window, double floor);
  // No more than the window will show, however its labels turn out.
  static FallEvidence AtLeast(const UnfinishedWindow& window, double floor);

  static FallEvidence OfLogs(double pairs, const std::array<double, kStakes>& log_factors);

  double pairs = 0;
  std::array<double, kStakes> factors = {1, 1, 1, 1, 1};
};

// Gathers evidence, window by window, that the AUC has fallen below a floor, however long it was
// fine before. While no window's true AUC is below the floor, it fires at most
// once in `budget` positives on average. Derived in docs/monitor-guarantees.md.
struct FallDetector {
  // Returns whether the alarm fires. Start a new detector after that.
  bool Add(const FallEvidence& window, double budget);

  std::array<double, FallEvidence::kStakes> sums = {};
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_FALL_DETECTOR_H_
