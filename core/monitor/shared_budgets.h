#ifndef RANKBOUND_CORE_MONITOR_SHARED_BUDGETS_H_
#define RANKBOUND_CORE_MONITOR_SHARED_BUDGETS_H_

#include <algorithm>

#include "core/base/delta.h"

// How a monitor shares its chances of error among its tracks. Every track that there may ever be
// has its share, so a new segment takes nothing from the others. Derived in
// docs/monitor-guarantees.md.
namespace rankbound {

// The rows that a monitor follows together.
enum class TrackKind { kAllRows, kSegment, kVersion };

// That a monitor follows, with the one that stands for all others.
inline constexpr int kMostVersions = 20;

inline Delta DeltaOfBand(TrackKind track, Delta delta, int max_segments) {
  if (track == TrackKind::kAllRows) return delta;
  return delta.Split(track == TrackKind::kVersion ? kMostVersions : std::max(max_segments, 1));
}

// The positives to one false alarm of a single detector, if all of them together may have one in
// `budget`. A positive feeds the detectors of all rows and of at most one segment, however many
// segments there are.
inline double BudgetOfDetector(double budget, size_t limits, int max_segments) {
  return budget * static_cast<double>(1 + limits) * (max_segments > 0 ? 2 : 1);
}

// The windows to one false report of a shift in one track. All rows get half of the monitor's.
inline double BudgetOfShifts(TrackKind track, int max_segments) {
  constexpr double kOfTheMonitor = 10'000;
  return 2 * kOfTheMonitor * (track == TrackKind::kAllRows ? 1 : max_segments + kMostVersions);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_SHARED_BUDGETS_H_
