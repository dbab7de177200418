#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "server/app/monitor/window_figures.h"

namespace rankbound::server {

// Gathers new versions of rows by window, and then puts them into a monitor.
class WindowEdits {
 public:
  WindowEdits(MonitorState& state, Micros now) : state_(state), now_(now) {}

  // `row` has a score. `before` is the version that it replaces, or one without a score.
  void Add(const MonitorRow& before, MonitorRow row);

  // `row` has a time, a segment and a version. `change` is -1 if its score has come after all.
  void AddMissingScore(const MonitorRow& row, int change);
  // More of the rows may be on their way, with other scores.
  void NoteSortedBatch() { is_sorted_ = true; }

  // Counts change at once. So do the figures of a window that gets a good part of its rows now, and
  // of the others if `allowance` pays for them all. If they would keep other appends waiting, and
  // it `may_postpone` them, it returns what it takes to work them out after the commit.
  absl::StatusOr<std::optional<PostponedFigures>> Apply(MonitorStore& store,
                                                        FigureAllowance& allowance,
                                                        bool may_postpone, Work& work,
                                                        MonitorChange& change) &&;

 private:
  struct Edit {
    std::vector<MonitorRow> rows;
    // By track, and then by MonitorRow::Label, with the missing scores last.
    std::map<uint32_t, std::array<int64_t, 4>> gains;
    Micros oldest_score = kEndOfTime;
    Micros newest_score = -1;
    Micros newest_unlabelled_score = -1;
  };

  Edit& Count(const MonitorRow& row, size_t kind, int change);
  stored::Window Edited(int64_t index, const Edit& edit) const;

  MonitorState& state_;
  const Micros now_;
  bool is_sorted_ = false;
  absl::node_hash_map<int64_t, Edit> edits_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_
