#include "server/app/monitor/live_monitor.h"

#include <limits>

#include "server/app/common/log.h"
#include "server/app/monitor/readings.h"
#include "server/app/monitor/wording.h"

namespace rankbound::server {

absl::StatusOr<std::shared_ptr<LiveMonitor>> LiveMonitor::Open(
    const Backend& backend, std::string name, std::unique_ptr<MonitorState> state) {
  std::shared_ptr<LiveMonitor> monitor(new LiveMonitor(backend, std::move(name)));
  const MutexLock lock(monitor->mutex_);
  monitor->state_ = std::move(state);
  RB_RETURN_IF_ERROR(monitor->state_ == nullptr ? monitor->EnsureLoaded()
                                                : monitor->Commit(monitor->Now()));
  monitor->request_id_ = monitor->state_->request_id();
  return monitor;
}

LiveMonitor::~LiveMonitor() { backend_.memory.Return(charged_bytes_); }

std::shared_ptr<const v1::Monitor> LiveMonitor::Snapshot() const {
  const MutexLock lock(snapshot_mutex_);
  return snapshot_;
}

absl::StatusOr<v1::AppendResponse> LiveMonitor::Append(Batch batch, Work& work) {
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(work.Check());
  RB_RETURN_IF_ERROR(EnsureLoaded());
  Ledger::Outcome outcome = {.duplicates = std::ssize(batch.rows)};
  if (state_->IsRepeat(batch)) {
    batch.warnings.emplace_back("This batch was received before, and is not counted again.");
  } else {
    RB_RETURN_IF_ERROR(state_->Admit(batch, backend_.limits));
    const Micros now = Now();
    MonitorChange change;
    // Out of reach while it changes, so that running out of memory leaves no half-changed state.
    std::unique_ptr<MonitorState> state = std::move(state_);
    outcome = state->Add(batch, now, change);
    state_ = std::move(state);
    RB_RETURN_IF_ERROR(Commit(now, std::move(change)));
    // The rows are safe. Whatever this leaves of a long backlog, later ticks will do.
    while (next_due_ <= now && work.Check().ok() && Commit(now).ok()) continue;
  }
  v1::AppendResponse response = ExplainOutcome(outcome, batch);
  *response.mutable_monitor() = *Snapshot();
  return response;
}

absl::Status LiveMonitor::Acknowledge(const v1::AcknowledgeAlarmRequest& request) {
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(EnsureLoaded());
  RB_RETURN_IF_ERROR(state_->Acknowledge(request));
  return Commit(Now());
}

absl::StatusOr<v1::ListReadingsResponse> LiveMonitor::ListReadings(
    const v1::ListReadingsRequest& request) {
  MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(EnsureLoaded());
  const MonitorRules rules = state_->rules();
  RB_ASSIGN_OR_RETURN(const auto open, state_->OpenWindowReading(request.segment()));
  lock.Release();
  RB_ASSIGN_OR_RETURN(auto response, PageOfReadings(request, name_, rules, open, store_));
  ExplainReadings(rules, response);
  return response;
}

absl::Status LiveMonitor::Tick() {
  if (Now() < next_due_) return absl::OkStatus();
  if (!mutex_.try_lock()) return absl::OkStatus();
  const MutexLock lock(mutex_, std::adopt_lock);
  if (deleted_) return absl::OkStatus();
  absl::Status status = EnsureLoaded();
  if (status.ok()) status = Commit(Now());
  constexpr Micros kPauseAfterFailure = 5'000'000;
  if (!status.ok()) next_due_ = Now() + kPauseAfterFailure;
  return status;
}

absl::Status LiveMonitor::Delete() {
  const MutexLock lock(mutex_);
  if (deleted_) return NoSuchResource(name_);
  RB_RETURN_IF_ERROR(store_.Delete(name_));
  deleted_ = true;
  return absl::OkStatus();
}

absl::Status LiveMonitor::EnsureLoaded() {
  if (deleted_) return NoSuchResource(name_);
  if (state_ != nullptr) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(state_, MonitorState::Load(store_, name_));
  Publish();
  return absl::OkStatus();
}

absl::Status LiveMonitor::Commit(Micros now, MonitorChange change) {
  std::unique_ptr<MonitorState> state = std::move(state_);
  state->Advance(now, backend_.limits, change);
  RB_RETURN_IF_ERROR(store_.Commit(name_, change));
  state_ = std::move(state);
  Publish();
  return absl::OkStatus();
}

void LiveMonitor::Publish() {
  next_due_ = state_->NextDue().value_or(std::numeric_limits<Micros>::max());
  // The call that brought the rows has paid for them so far. If the budget is short now, it is the
  // next call that is refused: stored rows cannot be.
  const int64_t growth =
      std::min(state_->Bytes() - charged_bytes_, backend_.memory.limit() - backend_.memory.used());
  if (growth < 0) backend_.memory.Return(-growth);
  if (growth < 0 || backend_.memory.Take(growth, name_).ok()) charged_bytes_ += growth;

  auto monitor = std::make_shared<v1::Monitor>(state_->Describe());
  ExplainMonitor(state_->rules(), *monitor);
  const MutexLock lock(snapshot_mutex_);
  if (snapshot_ != nullptr && !snapshot_->overall().alarm() && monitor->overall().alarm()) {
    Log(LogLevel::kWarning, "alarm", {{"monitor", name_}, {"summary", monitor->summary()}});
  }
  snapshot_ = std::move(monitor);
}

}  // namespace rankbound::server
