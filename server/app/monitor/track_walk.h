#ifndef RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
#define RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_

#include "core/monitor/running_evidence.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Gathers the evidence of all rows, or of one segment, by passing the windows in order of time.
// Nothing else is kept of it, which is why it cannot depend on the order in which rows arrived.
class TrackWalk {
 public:
  // Starts after the windows that have left the retention. `state` must outlive it.
  TrackWalk(const MonitorState& state, uint32_t number, Micros now);

  // Returns whether the window has rows of this track.
  bool Pass(const Window& window);
  // Applies the restarts and new levels up to the window with that index.
  void Reach(int64_t index);
  stored::Progress Save() const;

  // Fills in everything but the window and the time.
  void DescribeSoFar(v1::Reading& reading) const;
  const WindowBets& final_bets() const { return bets_.final(); }
  bool has_enough_data() const { return recent_.has_enough_labels(); }
  bool LooksLow() const {
    return recent_.LookBelow(levels_->floor(), state_.rules.DeltaOfTrack(number_));
  }

 private:
  const MonitorState& state_;
  const stored::BookTrack& track_;
  const uint32_t number_;
  const Micros now_;

  int64_t next_window_;
  const stored::Levels* levels_;
  stored::Counts counts_;  // Waiting rows are not among its unlabelled.
  int64_t waiting_ = 0;
  RunningBets bets_;
  RecentWindows recent_;
  Alarm alarm_;
  Alarm warning_;
};

// Adds the evidence of the monitor's oldest windows to its past. The caller then removes them.
void FoldIntoPast(std::span<const std::shared_ptr<const Window>> expired, Micros now,
                  MonitorState& state);

// Fills in a reading's window, which must have rows of that track.
void DescribeWindow(const MonitorState& state, size_t place, uint32_t number, Micros now,
                    v1::Reading& reading);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
