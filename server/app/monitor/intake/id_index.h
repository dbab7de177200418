#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_ID_INDEX_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_ID_INDEX_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/work.h"
#include "server/app/monitor/monitor_state.h"

// Finds a monitor's rows by id, with the rows on disk and 3.5 bytes of memory for each.
//
// Ids come in no useful order, so a B-tree would write a page for each. Instead each commit stores
// its rows as one run, sorted by key and cut into blocks of equal ranges of keys. A filter says
// whether a run may hold a key, and then one block is read. The newest run that holds a key has its
// latest version. Small runs are merged as they pile up.
namespace rankbound::server {

// Both ends count. A newer run has a higher number, even if it was merged from older ones.
struct RunNumbers {
  int64_t first = 0;
  int64_t last = INT64_MAX;
};

// The number of the newest run that small batches will not soon merge away, or 0.
int64_t LastLastingRun(const MonitorState& state);

// Calls found(i, row) for each keys[i] that those runs hold, from several threads. `keys` rise.
absl::Status FindRowsById(const MonitorState& state, RunNumbers runs, MonitorStore& store,
                          std::span<const RowKey> keys,
                          absl::FunctionRef<void(size_t, const MonitorRow&)> found);

// Adds the latest versions of rows, whose keys rise, to `state` and to `change`.
absl::Status IndexRows(std::vector<MonitorRow> rows, MonitorStore& store, Work& work,
                       MonitorState& state, MonitorChange& change);

// Drops the runs whose rows have all left the retention.
void DropExpiredRuns(MonitorState& state, MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_ID_INDEX_H_
