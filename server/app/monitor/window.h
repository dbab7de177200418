#ifndef RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_
#define RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_

#include <vector>

#include "core/monitor/alarm.h"
#include "core/monitor/fall_detector.h"
#include "server/app/monitor/rules.h"
#include "server/app/monitor/stored.pb.h"
#include "server/app/monitor/stored_forms.h"

namespace rankbound::server {

inline int64_t RowsIn(const stored::Counts& counts) {
  return counts.positives() + counts.negatives() + counts.unlabelled();
}
void AddCounts(const stored::Counts& more, stored::Counts& counts);

// Adds the track, in its place, if the window lacks it.
stored::WindowTrack& TrackIn(stored::Window& window, uint32_t number);

// The levels that hold for the window with that index.
const stored::Levels& LevelsAt(const stored::Book& book, int64_t index);

// How long the alarms wait for the rest of a batch that looks cut by score.
inline constexpr Micros kWaitForTheRest = 15 * 60 * kSecond;

Micros CloseTimeOf(const stored::Window& window, const MonitorRules& rules);

// One span of prediction time: the counts and figures of its rows, without the rows. Immutable.
class Window {
 public:
  explicit Window(stored::Window stored);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  const stored::Window& stored() const { return stored_; }
  int64_t index() const { return stored_.index(); }
  const stored::Counts& counts() const { return stored_.tracks(0).counts(); }
  // The track of the version whose scores stand for all rows, or 0 if there are no versions.
  uint32_t main_version() const { return stored().tracks(0).figures().profile().version(); }
  bool lags() const {
    return stored_.figured_rows() != stored_.paged_rows() ||
           stored_.figured_outdatings() != stored_.outdatings();
  }
  int64_t bytes() const { return bytes_; }
  // Null if the window has no row of that track.
  const stored::WindowTrack* Find(uint32_t number) const;

  Micros CloseTime(const MonitorRules& rules) const { return CloseTimeOf(stored_, rules); }
  Micros WaitEnd(const MonitorRules& rules) const;
  WindowPhase PhaseAt(Micros now, const MonitorRules& rules) const;

  // While a window has no label, its scores are not read until it has closed and gone quiet. This
  // is when they are due, or kEndOfTime.
  Micros ProfileDueTime(const MonitorRules& rules) const;

 private:
  const stored::Window stored_;
  const int64_t bytes_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_
