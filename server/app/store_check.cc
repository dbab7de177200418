#include "server/app/store_check.h"

#include <string_view>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/app/model/model_store.h"
#include "server/app/monitor/storage/monitor_check.h"
#include "server/app/table/table_input.h"
#include "server/jobs/job_runner.h"

namespace rankbound::server {
namespace {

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
