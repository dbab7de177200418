#ifndef RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
#define RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_

#include <set>
#include <span>
#include <vector>

#include "core/monitor/score_shift.h"
#include "core/monitor/track_evidence.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// The indexes of the windows in which the walk of all rows found something that every track obeys.
struct StreamFindings {
  std::set<int64_t> partial;    // Closed, but they look like a part of a day or of a batch.
  std::set<int64_t> selective;  // Their labels follow the score.
};

// Passes the stored windows of all rows, or of one segment or version, to the core in order of
// time.
class TrackWalk {
 public:
  // What it has passed, beside the evidence.
  struct Tally {
    int64_t next_window = 0;
    stored::Counts counts;  // Waiting rows are not among its unlabelled.
    int64_t waiting = 0;
    int whole_windows_missed = 0;
    std::optional<int64_t> newest_with_rows;
    std::set<int64_t> selective;  // The indexes of windows whose labels follow the score.
  };

  // Starts after the windows that have left the retention. The walk of all rows fills `findings`,
  // and any other needs them filled. They and `state` must outlive it.
  TrackWalk(const MonitorState& state, uint32_t number, Micros now, StreamFindings& findings);

  // Returns whether the window has rows of this track.
  bool Pass(const Window& window);
  // Applies the restarts and new levels up to the window with that index.
  void Reach(int64_t index);

  stored::Progress Save() const;

  const MonitorState& state() const { return state_; }
  const stored::BookTrack& track() const { return track_; }
  uint32_t number() const { return number_; }
  Micros now() const { return now_; }
  const StreamFindings& findings() const { return findings_; }
  const Tally& tally() const { return tally_; }
  const TrackEvidence& evidence() const { return evidence_; }
  const ShiftWatch& shift() const { return shift_; }

 private:
  ShiftWatch::Terms ShiftTerms() const;
  bool IsWhole(const Window& window, const WindowPhase& phase);
  void WatchScores(const Window& window, const stored::WindowTrack& track);

  const MonitorState& state_;
  const stored::BookTrack& track_;
  const uint32_t number_;
  const Micros now_;
  StreamFindings& findings_;

  Tally tally_;
  TrackEvidence evidence_;
  ShiftWatch shift_;
};

// What a window adds to the lead of the challenger at that place.
WindowBets LeadIn(const Window& window, int place, const MonitorState& state,
                  const StreamFindings& findings);

// Adds the evidence of the monitor's oldest windows to its past. The caller then removes them.
void FoldIntoPast(std::span<const std::shared_ptr<const Window>> expired, Micros now,
                  MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
