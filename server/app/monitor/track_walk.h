#ifndef RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
#define RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_

#include <set>
#include <span>
#include <vector>

#include "core/monitor/running_evidence.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// The indexes of the windows in which the walk of all rows found something that every track obeys.
struct StreamFindings {
  std::set<int64_t> partial;    // Closed, but they look like a part of a day or of a batch.
  std::set<int64_t> selective;  // Their labels follow the score.
};

// Gathers the evidence of all rows, or of one segment or version, by passing the windows in order
// of time. Nothing else is kept of it, which is why it cannot depend on the order in which rows
// arrived.
class TrackWalk {
 public:
  // Starts after the windows that have left the retention. The walk of all rows fills `findings`,
  // and any other needs them filled. They and `state` must outlive it.
  TrackWalk(const MonitorState& state, uint32_t number, Micros now, StreamFindings& findings);

  // Returns whether the window has rows of this track.
  bool Pass(const Window& window);
  // Applies the restarts and new levels up to the window with that index.
  void Reach(int64_t index);

  stored::Progress Save() const;
  // Fills in everything but the window and the time.
  void DescribeSoFar(v1::Reading& reading) const;
  // Fills in the window at that place, which it has passed and which has rows of this track.
  void DescribeWindow(size_t place, v1::Reading& reading) const;

  const WindowBets& final_bets() const { return bets_.final(); }
  bool has_enough_labels() const { return recent_.has_enough_labels(); }
  bool awaits_its_floor() const { return levels_->floor_from_stream() && !own_floor_.floor; }
  std::optional<Micros> auc_alarm_time() const { return alarm_.fired; }
  // Whether it has gone two whole windows without a row, so that nothing is suspected of it.
  bool is_idle() const { return number_ > 0 && whole_windows_missed_ >= 2; }

 private:
  double Floor() const;
  ShiftWatch::Terms ShiftTerms() const;
  void Restart();
  bool IsWhole(const Window& window, const WindowPhase& phase);
  bool FindsSelective(const Window& window, const stored::Figures& figures);
  void WatchScores(const Window& window, const stored::WindowTrack& track);
  void Judge(const Window& window, const stored::Figures& figures, bool is_final,
             bool is_uncertain);
  void DescribeAlarms(v1::Reading& reading) const;

  const MonitorState& state_;
  const stored::BookTrack& track_;
  const uint32_t number_;
  const Micros now_;
  StreamFindings& findings_;

  int64_t next_window_;
  const stored::Levels* levels_;
  stored::Counts counts_;  // Waiting rows are not among its unlabelled.
  int64_t waiting_ = 0;
  int whole_windows_missed_ = 0;
  std::optional<int64_t> newest_with_rows_;
  RunningBets bets_;
  RecentWindows recent_;
  StreamFloor own_floor_;
  Alarm alarm_;
  Alarm warning_;
  bool awaits_recovery_;  // Its alarm was restarted, and its AUC has not been at the floor since.
  std::vector<LimitWatch> limits_;
  double last_positives_;
  ShiftWatch shift_;
  LabelWatch labels_;
  bool selective_labels_;
  bool selective_so_far_ = false;
  std::set<int64_t> selective_;
};

// What a window adds to the lead of the challenger at that place.
WindowBets LeadIn(const Window& window, int place, const MonitorState& state,
                  const StreamFindings& findings);

// Adds the evidence of the monitor's oldest windows to its past. The caller then removes them.
void FoldIntoPast(std::span<const std::shared_ptr<const Window>> expired, Micros now,
                  MonitorState& state);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_TRACK_WALK_H_
