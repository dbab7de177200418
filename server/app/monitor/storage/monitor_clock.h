#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CLOCK_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CLOCK_H_

#include <optional>

#include "core/base/mutex.h"
#include "server/app/common/backend.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

struct MonitorTime {
  // Closes windows, ends waits and stamps what arrives. All of that can be undone.
  Micros now = 0;
  // What the retention has reached, which cannot be undone. Never after `now`.
  Micros trusted = 0;
  // The system's clock is behind what was stored, so `now` runs on from that.
  bool is_borrowed = false;
  // The server has only just started, and its clock is far ahead of what was stored.
  bool is_doubted = false;
};

// A monitor's time: the system's, checked against a steady clock and against the stored time. A
// jump is followed only once it has held for ten minutes. The trusted time follows it gradually,
// and in full only after a day. Thread-safe.
class MonitorClock {
 public:
  // Steps of the system's clock up to this are followed at once.
  static constexpr Micros kTolerance = 10 * kSecond;

  explicit MonitorClock(const Backend& backend) : backend_(backend) {}

  // `state` is the latest that is known, or null if there is none yet.
  MonitorTime Read(const MonitorState* state);

 private:
  struct Setting {
    Micros offset = 0;  // From the steady clock.
    Micros since = 0;   // By the steady clock.
  };

  void Start(Micros steady, Micros wall, Micros stored) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Weigh(Micros steady, Micros wall) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Backend& backend_;
  Mutex mutex_;
  bool has_started_ ABSL_GUARDED_BY(mutex_) = false;
  Setting believed_ ABSL_GUARDED_BY(mutex_);
  std::optional<Setting> rival_ ABSL_GUARDED_BY(mutex_);
  // What was believed before a jump that was followed only because it held.
  std::optional<Setting> former_ ABSL_GUARDED_BY(mutex_);
  Micros last_steady_ ABSL_GUARDED_BY(mutex_) = 0;
  MonitorTime time_ ABSL_GUARDED_BY(mutex_);
};

// Moves back to `now` the stamps that a clock left while it was ahead. They would put off waits,
// states and announcements. It walks the windows only if there are such stamps.
void PullBackStamps(Micros now, MonitorState& state, MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_CLOCK_H_
