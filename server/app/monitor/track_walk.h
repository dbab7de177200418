#ifndef RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
#define RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_

#include <optional>
#include <vector>

#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// Gathers the evidence of all rows, or of one segment, by passing the windows in order of time.
// Nothing else is kept of it, which is why it cannot depend on the order in which rows arrived.
class TrackWalk {
 public:
  // The fewest rows of the rarer class on which a monitor says that all is well.
  static constexpr double kEnoughPairs = 30;

  // Starts after the windows that have left the retention. `state` must outlive it.
  TrackWalk(const MonitorState& state, uint32_t number, Micros now);

  // Returns whether the window has rows of this track.
  bool Pass(const Window& window);
  // Applies the restarts and new levels up to the window with that index.
  void Reach(int64_t index);
  stored::Progress Save() const;

  // Fills in everything but the window and the time.
  void DescribeSoFar(v1::Reading& reading) const;
  // The windows before the first that is not final.
  const WindowBets& final_bets() const { return provisional_ ? final_bets_ : bets_; }
  bool has_enough_data() const { return Latest(labelled_).bets.pairs >= kEnoughPairs; }
  // Whether the latest windows, with or without those short of labels, lie below the floor.
  bool LooksLow() const;

 private:
  struct Passed {
    const stored::Window* window;
    const stored::Bets* bets;
  };
  struct Recent {
    WindowBets bets;
    Micros start = 0;
    Micros end = 0;
    bool provisional = false;
  };

  static Alarm AlarmFrom(const stored::Detector& stored);
  static stored::Detector SaveAlarm(const Alarm& alarm);
  Recent Latest(const std::vector<Passed>& passed) const;

  const MonitorState& state_;
  const stored::BookTrack& track_;
  const uint32_t number_;
  const Micros now_;

  int64_t next_window_;
  const stored::Levels* levels_;
  stored::Counts counts_;  // Waiting rows are not among its unlabelled.
  int64_t waiting_ = 0;
  WindowBets bets_;
  WindowBets final_bets_;
  bool provisional_ = false;
  std::optional<int64_t> newest_provisional_window_;
  Alarm alarm_;
  Alarm warning_;
  // The windows that have an AUC, and those of them that have nearly all their labels.
  std::vector<Passed> all_;
  std::vector<Passed> labelled_;
};

// Fills in a reading's window, which must have rows of that track.
void DescribeWindow(const MonitorState& state, size_t place, uint32_t number, Micros now,
                    v1::Reading& reading);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
