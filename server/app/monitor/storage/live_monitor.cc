#include "server/app/monitor/storage/live_monitor.h"

#include <algorithm>

#include "core/base/status.h"
#include "server/app/monitor/intake/intake.h"
#include "server/app/monitor/serving/controls.h"
#include "server/app/monitor/serving/description.h"
#include "server/app/monitor/serving/readings.h"
#include "server/app/monitor/serving/wording.h"
#include "server/app/monitor/storage/outbox.h"
#include "server/app/monitor/storage/retention.h"
#include "server/upgrade/first_monitor_format.h"

namespace rankbound::server {

absl::StatusOr<std::shared_ptr<LiveMonitor>> LiveMonitor::Open(const Backend& backend,
                                                               MonitorMemory& memory,
                                                               std::string name, bool announces,
                                                               std::optional<MonitorState> fresh) {
  std::shared_ptr<LiveMonitor> monitor(
      new LiveMonitor(backend, memory, std::move(name), announces));
  const MutexLock lock(monitor->mutex_);
  RB_RETURN_IF_ERROR(fresh.has_value() ? monitor->Commit(nullptr, *std::move(fresh),
                                                         {.revision = 1}, monitor->Now())
                                       : monitor->Load());
  return monitor;
}

absl::Status LiveMonitor::Reach(const MonitorVersion& stored) {
  if (stored == version()) return absl::OkStatus();
  // The process that made the change is seeing to the clock, unless it goes quiet.
  next_due_ = Now() + kSecond;
  return cache_.Reach(stored, Now());
}

bool LiveMonitor::WasCreatedBy(const std::string& request_id) const {
  return State()->record.request_id() == request_id;
}

absl::StatusOr<v1::ListReadingsResponse> LiveMonitor::ListReadings(
    const v1::ListReadingsRequest& request, Work& work) const {
  const auto state = State();
  return PageOfReadings(request, *state, Now(), work);
}

absl::StatusOr<v1::AppendResponse> LiveMonitor::Append(RequestStream<v1::AppendRequest>& requests,
                                                       Work& work) {
  // Challengers are only ever added, so this stays right while the batch is read.
  const BatchDialect dialect = BatchDialect::Of(*State());
  RB_ASSIGN_OR_RETURN(Batch batch, ReadBatch(requests, dialect, backend_, work));
  IntakeOutcome outcome;
  MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(work.Check());
  FigureAllowance* const allowance = &allowance_;  // clang sees no lock inside a lambda.
  RB_RETURN_IF_ERROR(Change([&](Micros now, MonitorState& state, MonitorChange& change) {
    RB_ASSIGN_OR_RETURN(outcome, TakeIn(batch, backend_, now, *allowance, work, state, change));
    return absl::OkStatus();
  }));
  const auto described = Snapshot();
  lock.Release();
  v1::AppendResponse response = ExplainOutcome(outcome, batch, dialect);
  *response.mutable_monitor() = *described;
  return response;
}

absl::StatusOr<v1::UpdateMonitorResponse> LiveMonitor::Update(
    const v1::UpdateMonitorRequest& request) {
  v1::UpdateMonitorResponse response;
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(Change([&](Micros now, MonitorState& state, MonitorChange& change) {
    RB_ASSIGN_OR_RETURN(const auto effects, UpdateSettings(request, backend_, now, state, change));
    response.mutable_effects()->Add(effects.begin(), effects.end());
    return absl::OkStatus();
  }));
  *response.mutable_monitor() = *Snapshot();
  return response;
}

absl::Status LiveMonitor::Acknowledge(const v1::AcknowledgeAlarmRequest& request) {
  const MutexLock lock(mutex_);
  return Change([&](Micros now, MonitorState& state, MonitorChange&) {
    return AcknowledgeAlarms(request, now, state);
  });
}

absl::Status LiveMonitor::Tick() {
  if (Now() < next_due_) return absl::OkStatus();
  if (!mutex_.try_lock()) return absl::OkStatus();
  const MutexLock lock(mutex_, std::adopt_lock);
  const absl::Status status = Change(
      [](Micros, MonitorState&, MonitorChange&) { return absl::OkStatus(); }, /*waits=*/false);
  // One thread ticks all monitors, so it never waits for another replica.
  if (status.ok() || absl::IsAlreadyExists(status)) return absl::OkStatus();
  // Windows close and alarms fire even while the disk is full.
  const auto state = State();
  MonitorMemory::Charge no_growth(memory_);
  cache_.Publish(*state, DescribeMonitor(*state, Now()), no_growth);
  next_due_ = Now() + 5 * kSecond;
  return status;
}

absl::Status LiveMonitor::CatchUp(Work& work) {
  if (Snapshot()->lagging_window_count() == 0) return absl::OkStatus();
  const auto read = State();
  std::vector<stored::Window> figured;
  absl::Status failure;
  for (stored::Window& window : WindowsToCatchUp(*read, Now())) {
    const absl::Status status = WorkOutFigures(*read, store_, {}, {}, work, window);
    if (status.ok()) figured.push_back(std::move(window));
    failure.Update(status);
  }
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(Change([&](Micros, MonitorState& state, MonitorChange& change) {
    PutFigures(figured, state, change);
    return absl::OkStatus();
  }));
  return Diagnose(failure, *read);
}

std::optional<v1::MonitorAnnouncement> LiveMonitor::NextAnnouncement() const {
  const auto state = State();
  if (state->book().outbox().empty()) return std::nullopt;
  return state->book().outbox(0);
}

absl::Status LiveMonitor::MarkDelivered(const std::string& id) {
  const MutexLock lock(mutex_);
  return Change([&](Micros, MonitorState& state, MonitorChange&) {
    auto& outbox = *state.book().mutable_outbox();
    if (!outbox.empty() && outbox[0].id() == id) outbox.DeleteSubrange(0, 1);
    return absl::OkStatus();
  });
}

absl::Status LiveMonitor::Load() {
  const Micros now = Now();
  RB_ASSIGN_OR_RETURN(std::optional<StoredMonitor> first_format, cache_.Load(now));
  if (!first_format.has_value()) return absl::OkStatus();
  // Another replica may convert it meanwhile.
  RB_ASSIGN_OR_RETURN(const auto turn, store_.TakeTurn(name_, /*waits=*/true));
  RB_ASSIGN_OR_RETURN(first_format, cache_.Load(now));
  if (!first_format.has_value()) return absl::OkStatus();
  stored::MonitorState record;
  if (!record.ParseFromString(first_format->state)) return DamagedMonitor(name_);
  MonitorChange change = {.revision = first_format->version.revision + 1};
  RB_ASSIGN_OR_RETURN(MonitorState state, ConvertFirstFormat(record, store_, now, change));
  state.lineage = first_format->version.lineage;
  return Commit(nullptr, std::move(state), std::move(change), now);
}

absl::Status LiveMonitor::ReachTheStore() {
  RB_ASSIGN_OR_RETURN(const MonitorVersion stored, store_.VersionOf(name_));
  return Reach(stored);
}

absl::Status LiveMonitor::Change(Edit edit, bool waits) {
  RB_ASSIGN_OR_RETURN(const auto turn, store_.TakeTurn(name_, waits));
  if (backend_.store.is_shared()) RB_RETURN_IF_ERROR(ReachTheStore());
  const auto before = State();
  MonitorState state = *before;
  MonitorChange change = {.revision = state.revision + 1};
  const Micros now = Now();
  ApplyRetention(now, backend_.limits, state, change);
  absl::Status status = edit(now, state, change);
  if (status.ok()) status = Commit(before.get(), std::move(state), std::move(change), now);
  return Diagnose(status, *before);
}

absl::Status LiveMonitor::Diagnose(const absl::Status& failure, const MonitorState& read) {
  if (!absl::IsAborted(failure) && !absl::IsDataLoss(failure)) return failure;
  RB_RETURN_IF_ERROR(ReachTheStore());
  if (version() == read.version()) return DamagedMonitor(name_);
  return TryAgain(ChangedMeanwhile(name_));
}

absl::Status LiveMonitor::Commit(const MonitorState* before, MonitorState state,
                                 MonitorChange change, Micros now) {
  MonitorMemory::Charge growth(memory_);
  RB_RETURN_IF_ERROR(growth.Add(state.Bytes() - (before == nullptr ? 0 : before->Bytes()),
                                MonitorMemory::Use::kNewRows, name_));
  v1::Monitor described = DescribeMonitor(state, now);
  RememberAlarms(described, state);
  const Micros next_announcement =
      announces_ ? QueueAnnouncement(described, now, state) : kEndOfTime;
  described.set_undelivered_count(state.book().outbox_size());
  state.record.set_window_count(std::ssize(state.windows));
  change.state = state.record.SerializeAsString();
  change.lineage = state.lineage;
  if (before == nullptr || !change.windows.empty() || !change.marks.empty() ||
      change.run.has_value() || change.state != before->record.SerializeAsString()) {
    RB_RETURN_IF_ERROR(store_.Commit(name_, change));
    state.revision = change.revision;
  }
  next_due_ = std::min({next_announcement, NextChangeByTheClock(state, now),
                        NextExpiry(now, backend_.limits, state)});
  cache_.Publish(std::move(state), std::move(described), growth);
  return absl::OkStatus();
}

}  // namespace rankbound::server
