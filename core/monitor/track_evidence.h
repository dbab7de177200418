#ifndef RANKBOUND_CORE_MONITOR_TRACK_EVIDENCE_H_
#define RANKBOUND_CORE_MONITOR_TRACK_EVIDENCE_H_

#include <optional>
#include <vector>

#include "core/monitor/label_fairness.h"
#include "core/monitor/limits.h"
#include "core/monitor/running_evidence.h"

namespace rankbound {

// What one window brings to one track: all rows, a segment or a version.
struct WindowEvidence {
  int64_t index = 0;
  Micros newest_row_time = 0;
  WindowPhase phase;
  bool is_whole = false;  // Closed, and not a part of a day or of a batch.
  bool may_get_labels = false;
  bool has_versions = false;
  bool is_selective_among_all_rows = false;
  bool was_judged_before = false;  // The track's past has its evidence already.

  // Of the rows that count.
  int64_t rows = 0;
  int64_t positives = 0;
  int64_t unlabelled = 0;
  WindowBets bets;
  // These two need unlabelled rows.
  std::optional<UnfinishedWindow> unfinished;
  std::optional<LabelTilts> tilts;
  std::vector<LimitSums> limits;  // Empty if its scores have not been read.
};

// The rules by which a track's windows feed its band and its alarms. It is given the windows in
// order of time and keeps nothing else, so it cannot depend on the order in which rows arrived.
// Derived in docs/monitor-guarantees.md.
struct TrackEvidence {
  struct Levels {
    double floor = 0;
    double warning = 0;  // 0 for none.
    double budget = 0;   // From BudgetOfDetector.
    bool floor_from_stream = false;
  };

  // Returns whether the window's labels follow the score.
  bool Add(const WindowEvidence& window);
  // For the windows that follow.
  void MoveTo(const Levels& new_levels);
  void Restart();

  double floor() const {
    return levels.floor_from_stream ? own_floor.floor.value_or(levels.floor) : levels.floor;
  }
  bool awaits_its_floor() const { return levels.floor_from_stream && !own_floor.floor; }
  // A hint without an error rate, for a fall that no alarm has proved yet.
  bool SuspectsAFall(Delta delta) const {
    return !alarm.fired && (awaits_recovery || recent.LookBelow(floor(), delta));
  }

  Levels levels;
  RunningBets bets{{}};
  RecentWindows recent;
  StreamFloor own_floor;
  Alarm alarm;
  Alarm warning;
  std::vector<LimitWatch> limits;
  LabelWatch labels;
  double last_positives = 1;
  // Its alarm was restarted, and its AUC has not been at the floor since.
  bool awaits_recovery = false;
  bool selective_labels = false;  // In the newest window that can get no more labels.
  bool selective_so_far = false;  // In any window that still can.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_TRACK_EVIDENCE_H_
