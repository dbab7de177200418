#include "server/app/monitor/storage/monitor_check.h"

#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/monitor/monitor_row.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

absl::Status CheckStoredMonitor(MonitorStore& store, const std::string& name) {
  Work unlimited;
  RB_ASSIGN_OR_RETURN(StoredMonitor loaded, store.Load(name, /*since=*/0, unlimited));
  stored::MonitorState record;
  if (!record.ParseFromString(loaded.state)) return DamagedMonitor(name);
  if (!record.has_book()) return store.LoadFirstFormat(name).status();
  RB_ASSIGN_OR_RETURN(const MonitorState state,
                      MonitorState::From(std::move(record), std::move(loaded), nullptr,
                                         [](int64_t) { return absl::OkStatus(); }));

  int64_t rows = 0;
  const auto count = [&](std::string_view bytes) {
    const auto encoded = EncodedRows::From(bytes);
    if (!encoded.has_value()) return DamagedMonitor(name);
    rows += static_cast<int64_t>(encoded->size());
    return absl::OkStatus();
  };
  // A later revision may have dropped the rows that are missing.
  const auto expect = [&](int64_t expected) {
    if (std::exchange(rows, 0) == expected) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(const MonitorVersion now, store.VersionOf(name));
    return now == state.version() ? DamagedMonitor(name) : absl::OkStatus();
  };
  for (const auto& window : state.windows) {
    if (window->index() < state.book().first_window_with_rows()) continue;
    RB_RETURN_IF_ERROR(store.VisitPages(name, window->index(), state.revision, count));
    RB_RETURN_IF_ERROR(expect(window->stored().paged_rows()));
  }
  for (const stored::IdRun& run : state.book().runs()) {
    std::vector<int64_t> blocks(run.blocks());
    std::iota(blocks.begin(), blocks.end(), 0);
    const absl::Status status = store.VisitBlocks(name, run.number(), blocks, count);
    if (!absl::IsAborted(status)) RB_RETURN_IF_ERROR(status);
    RB_RETURN_IF_ERROR(expect(run.rows()));
  }
  return store.CheckMarks(name);
}

}  // namespace rankbound::server
