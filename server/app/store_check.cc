#include "server/app/store_check.h"

#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/monitor/monitor_row.h"
#include "server/app/model/model_store.h"
#include "server/app/monitor/monitor_state.h"
#include "server/app/table/table_input.h"
#include "server/jobs/job_runner.h"
#include "server/store/monitor_store.h"

namespace rankbound::server {
namespace {

// Reads all that is stored of a monitor, which may be changing. DATA_LOSS if any of it is damaged.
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

absl::Status CheckResource(const Backend& backend, const std::string& name,
                           StoreFindings& findings) {
  if (name.starts_with("datasets/")) {
    ++findings.datasets;
    v1::TableInput table;
    table.set_dataset(name);
    return VisitBytes(table, backend, [](std::string_view) { return absl::OkStatus(); });
  }
  if (name.starts_with("models/")) {
    ++findings.models;
    Work unlimited;
    return ModelStore(backend).Load(name, unlimited).status();
  }
  if (name.starts_with("runs/")) ++findings.runs;
  return backend.resources.Get(name).status();
}

}  // namespace

absl::StatusOr<StoreFindings> CheckStore(Store& store) {
  const Limits limits;
  MemoryBudget memory(limits.memory_budget);
  JobRunner no_jobs(0, 0, memory);
  const Backend backend = {limits, memory, store, store.resources(), no_jobs, absl::Now};

  StoreFindings findings;
  const auto note = [&](const std::string& name, const absl::Status& status) {
    // What was deleted meanwhile is no fault.
    if (status.ok() || absl::IsNotFound(status)) return absl::OkStatus();
    if (absl::IsUnavailable(status) || absl::IsInternal(status)) return status;
    findings.damaged.push_back(name);
    return absl::OkStatus();
  };
  const absl::Status structure = store.CheckStructure();
  if (!absl::IsDataLoss(structure)) RB_RETURN_IF_ERROR(structure);
  findings.structure_is_damaged = !structure.ok();

  RB_ASSIGN_OR_RETURN(const auto names, store.resources().Names());
  for (const std::string& name : names) {
    RB_RETURN_IF_ERROR(note(name, CheckResource(backend, name, findings)));
  }
  RB_ASSIGN_OR_RETURN(const auto monitors, store.monitors().Versions());
  findings.monitors = std::ssize(monitors);
  for (const auto& [name, version] : monitors) {
    RB_RETURN_IF_ERROR(note(name, CheckStoredMonitor(store.monitors(), name)));
  }
  return findings;
}

}  // namespace rankbound::server
