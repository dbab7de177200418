#ifndef RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_
#define RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_

#include <vector>

#include "core/monitor/alarm.h"
#include "core/monitor/fall_detector.h"
#include "server/app/monitor/rules.h"
#include "server/app/monitor/stored.pb.h"

namespace rankbound::server {

WindowBets FromStored(const stored::Bets& bets);
stored::Bets ToStored(const WindowBets& bets);

inline int64_t RowsIn(const stored::Counts& counts) {
  return counts.positives() + counts.negatives() + counts.unlabelled();
}
void AddCounts(const stored::Counts& more, stored::Counts& counts);

// Adds the track, in its place, if the window lacks it.
stored::WindowTrack& TrackIn(stored::Window& window, uint32_t number);

// The levels that hold for the window with that index.
const stored::Levels& LevelsAt(const stored::Book& book, int64_t index);

// One span of prediction time: the counts and figures of its rows, without the rows. Immutable.
class Window {
 public:
  // What a track's figures show against one level: as they are, and at the least if the rows that
  // they found unlabelled may yet get labels.
  struct Against {
    FallEvidence as_it_is;
    FallEvidence at_least;
  };
  struct Track {
    const stored::WindowTrack* stored;
    Against floor;
    Against warning_level;
  };

  Window(stored::Window stored, const stored::Book& book);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  const stored::Window& stored() const { return stored_; }
  int64_t index() const { return stored_.index(); }
  const stored::Counts& counts() const { return stored_.tracks(0).counts(); }
  bool lags() const { return stored_.figured_rows() != stored_.paged_rows(); }
  int64_t bytes() const { return bytes_; }
  // Null if the window has no row of that track.
  const Track* Find(uint32_t number) const;

  Micros CloseTime(const MonitorRules& rules) const;
  Micros WaitEnd(const MonitorRules& rules) const { return stored_.wait_start() + rules.wait; }
  WindowPhase PhaseAt(Micros now, const MonitorRules& rules) const;

 private:
  const stored::Window stored_;
  const int64_t bytes_;
  std::vector<Track> tracks_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_WINDOW_H_
