#ifndef RANKBOUND_CORE_MONITOR_ALARM_H_
#define RANKBOUND_CORE_MONITOR_ALARM_H_

#include <cstdint>
#include <optional>

#include "core/monitor/fall_detector.h"
#include "core/monitor/monitor_row.h"

namespace rankbound {

// Where a window stands at some moment.
struct WindowPhase {
  bool closed = false;   // Its end and the hold have passed.
  bool waiting = false;  // Rows lack their label, and the wait has not ended.
  bool final = false;    // Closed and not waiting, with figures that know all its rows.
};

// Whether the AUC has fallen below a level, by the windows in order of time. It stays fired until
// it is restarted. Derived in docs/monitor-guarantees.md.
struct Alarm {
  struct Window {
    bool is_final = false;
    Micros newest_row_time = 0;
  };

  // Evidence that the AUC is below one level is evidence that it is below any higher one.
  void MoveTo(double new_level) {
    if (new_level < level) Restart();
    level = new_level;
  }

  void Restart() { *this = {.level = level}; }

  // Only whole windows may be judged.
  void Judge(const Window& window, const FallEvidence& evidence, double budget) {
    if (level == 0 || fired.has_value() || !detector.Add(evidence, budget)) return;
    fired = window.newest_row_time;
    provisional = !window.is_final;
  }

  FallDetector detector;
  std::optional<Micros> fired;
  bool provisional = false;
  double level = 0;  // At 0 it never fires.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_ALARM_H_
