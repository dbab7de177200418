#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_

#include <array>
#include <map>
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

  // Counts change at once. So do the figures of a window that gets a good part of its rows now, and
  // of the others if `allowance` pays for them all.
  absl::Status Apply(MonitorStore& store, FigureAllowance& allowance, Work& work,
                     MonitorChange& change) &&;

 private:
  struct Edit {
    std::vector<MonitorRow> rows;
    // By segment and then by MonitorRow::Label.
    std::map<uint32_t, std::array<int64_t, 3>> gains;
    Micros newest_score = -1;
    Micros newest_unlabelled_score = -1;
  };

  stored::Window Edited(int64_t index, const Edit& edit) const;

  MonitorState& state_;
  const Micros now_;
  absl::node_hash_map<int64_t, Edit> edits_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_WINDOW_EDITS_H_
