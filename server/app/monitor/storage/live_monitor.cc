#include "server/app/monitor/storage/live_monitor.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "server/app/common/exceptions.h"
#include "server/app/monitor/intake/intake.h"
#include "server/app/monitor/serving/controls.h"
#include "server/app/monitor/serving/description.h"
#include "server/app/monitor/serving/readings.h"
#include "server/app/monitor/serving/wording.h"
#include "server/app/monitor/storage/outbox.h"
#include "server/app/monitor/storage/page_merging.h"
#include "server/app/monitor/storage/pending_change.h"
#include "server/app/monitor/storage/retention.h"
#include "server/upgrade/first_monitor_format.h"

namespace rankbound::server {
namespace {

// Equal for records that differ at most in their trusted time, which is worth no commit of its own.
std::string BytesToCompare(stored::MonitorState record) {
  record.mutable_book()->clear_trusted_time();
  return record.SerializeAsString();
}

bool ChangesAnything(const MonitorState* before, const MonitorState& state,
                     const MonitorChange& change) {
  return before == nullptr || !change.windows.empty() || !change.marks.empty() ||
         change.run.has_value() || BytesToCompare(state.record) != BytesToCompare(before->record);
}

// Of the ids that `change` is to store.
int64_t RowsOfNewRun(const MonitorState& state, const MonitorChange& change) {
  return change.run.has_value() ? state.book().runs().rbegin()->rows() : 0;
}

}  // namespace

absl::StatusOr<std::shared_ptr<LiveMonitor>> LiveMonitor::Open(const Backend& backend,
                                                               MonitorMemory& memory,
                                                               std::string name, bool announces,
                                                               std::optional<MonitorState> fresh) {
  std::shared_ptr<LiveMonitor> monitor(
      new LiveMonitor(backend, memory, std::move(name), announces));
  const MutexLock lock(monitor->mutex_);
  if (fresh.has_value()) {
    const MonitorTime time = monitor->clock_.Read(&*fresh);
    RB_RETURN_IF_ERROR(
        monitor->Commit(nullptr, *std::move(fresh), {.revision = 1}, time, /*describes=*/true));
  } else {
    RB_RETURN_IF_ERROR(monitor->Load());
  }
  return monitor;
}

absl::Status LiveMonitor::Reach(const MonitorVersion& stored) {
  if (stored == version()) return absl::OkStatus();
  // The process that made the change is seeing to the clock, unless it goes quiet.
  next_due_ = Time().now + kSecond;
  return cache_.Reach(stored);
}

std::shared_ptr<const v1::Monitor> LiveMonitor::Describe() {
  cache_.DescribeIfLagging();
  return Snapshot();
}

bool LiveMonitor::WasCreatedBy(const std::string& request_id) const {
  return State()->record.request_id() == request_id;
}

absl::StatusOr<v1::ListReadingsResponse> LiveMonitor::ListReadings(
    const v1::ListReadingsRequest& request, Work& work) const {
  const auto state = State();
  return PageOfReadings(request, *state, Time().now, work);
}

absl::StatusOr<v1::AppendResponse> LiveMonitor::Append(RequestStream<v1::AppendRequest>& requests,
                                                       Work& work) {
  const BatchDialect dialect = BatchDialect::Of(*State());
  const Backend backend = BackendOn(backend_.store);
  RB_ASSIGN_OR_RETURN(Batch batch, ReadBatch(requests, dialect, backend, work));
  if (std::ssize(batch.rows) > kMostRowsAGroup) PrepareLargeBatch(*State(), store_, work, batch);
  QueuedAppend append = {batch, work};
  const absl::Cleanup end_figuring = [&] { figuring_appends_ -= append.is_figuring ? 1 : 0; };
  appends_.Await(append, [this](AppendQueue::Group group) { return Settle(group); });
  RB_RETURN_IF_ERROR(append.outcome.status());
  if (append.is_figuring) {
    FinishFigures(*std::move(append.outcome->postponed), work);
    append.monitor = Snapshot();
  }
  v1::AppendResponse response = ExplainOutcome(*append.outcome, batch, dialect);
  *response.mutable_monitor() = *append.monitor;
  return response;
}

size_t LiveMonitor::Settle(AppendQueue::Group group) {
  std::shared_ptr<const v1::Monitor> described;
  const absl::Status status = CatchExceptions([&] {
    const MutexLock lock(mutex_);
    FigureAllowance* const allowance = &allowance_;  // clang sees no lock inside a lambda.
    RB_RETURN_IF_ERROR(Change(
        [&](Micros now, MonitorState& state, MonitorChange& change) {
          return TakeInGroup(group, now, *allowance, state, change);
        },
        {}));
    described = Snapshot();
    return absl::OkStatus();
  });
  for (QueuedAppend* append : group) {
    // Even a batch of repeats fails with the commit, which may have held the rows that it repeats.
    if (!status.ok() && append->outcome.ok()) append->outcome = status;
    append->monitor = described;
  }
  return group.size();
}

absl::Status LiveMonitor::TakeInGroup(AppendQueue::Group& group, Micros now,
                                      FigureAllowance& allowance, MonitorState& state,
                                      MonitorChange& change) {
  const auto before = State();
  PendingChange pending(backend_.store, change);
  const Backend backend = BackendOn(pending);
  const auto take_in = [&](QueuedAppend& append) {
    RB_RETURN_IF_ERROR(append.work.Check());
    MonitorState next = state;
    MonitorChange step = {.revision = change.revision};
    RB_ASSIGN_OR_RETURN(append.outcome,
                        TakeIn(append.batch, backend, now, allowance, append.work, next, step));
    RB_RETURN_IF_ERROR(MonitorMemory::Charge(memory_).Add(next.Bytes() - before->Bytes(),
                                                          MonitorMemory::Use::kNewRows, name_));
    pending.Add(std::move(step));
    append.is_figuring = append.outcome->postponed.has_value();
    figuring_appends_ += append.is_figuring ? 1 : 0;
    state = std::move(next);
    return absl::OkStatus();
  };
  int taken = 0;
  for (size_t at = 0; at < group.size(); ++at) {
    const absl::Status status = CatchExceptions([&] { return take_in(*group[at]); });
    if (!status.ok()) group[at]->outcome = Diagnose(status, *before);
    taken += status.ok() ? 1 : 0;
    // Each further batch would rewrite that run.
    if (RowsOfNewRun(state, change) > kMostRowsAGroup) group = group.first(at + 1);
  }
  if (taken == 0) return group.front()->outcome.status();
  if (taken > 1) JoinPagesOfAGroup(change);
  MergeSmallPages(*before, store_, change);
  return absl::OkStatus();
}

void LiveMonitor::FinishFigures(PostponedFigures postponed, Work& work) {
  CatchExceptions([&] {
    std::vector<stored::Window> figured;
    for (auto& [window, fresh] : postponed.windows) {
      // The windows that follow may depend on this one, so they are left too.
      if (!work.Check().ok() ||
          !WorkOutFigures(postponed.state, store_, std::exchange(fresh, {}), figured, work, window)
               .ok()) {
        break;
      }
      figured.push_back(std::move(window));
    }
    const MutexLock lock(mutex_);
    return Change(
        [&](Micros, MonitorState& state, MonitorChange& change) {
          PutFigures(figured, /*are_in_step=*/true, state, change);
          return absl::OkStatus();
        },
        {.always_describes = true});
  }).IgnoreError();
}

absl::StatusOr<v1::UpdateMonitorResponse> LiveMonitor::Update(
    const v1::UpdateMonitorRequest& request) {
  v1::UpdateMonitorResponse response;
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(Change(
      [&](Micros now, MonitorState& state, MonitorChange& change) {
        RB_ASSIGN_OR_RETURN(const auto effects,
                            UpdateSettings(request, backend_, now, state, change));
        response.mutable_effects()->Add(effects.begin(), effects.end());
        return absl::OkStatus();
      },
      {.always_describes = true}));
  *response.mutable_monitor() = *Snapshot();
  return response;
}

absl::Status LiveMonitor::Acknowledge(const v1::AcknowledgeAlarmRequest& request) {
  const MutexLock lock(mutex_);
  return Change([&](Micros now, MonitorState& state,
                    MonitorChange&) { return AcknowledgeAlarms(request, now, state); },
                {.always_describes = true});
}

absl::Status LiveMonitor::Tick() {
  const MonitorTime time = Time();
  const bool is_cheap = IsCheapToDescribe(*State());
  const bool has_work = !cache_.Description()->is_acted_on || (is_cheap && IsDue(time)) ||
                        (time.trusted >= next_expiry_ && !time.is_doubted);
  if (!has_work || RestsAfterAFailure()) return absl::OkStatus();
  // Whoever has the lock or the turn does this work, or else leaves it to the next tick.
  if (!mutex_.try_lock()) return absl::OkStatus();
  const MutexLock lock(mutex_, std::adopt_lock);
  const absl::Status status = Change(
      [](Micros, MonitorState&, MonitorChange&) { return absl::OkStatus(); }, {.is_tick = true});
  if (status.ok() || absl::IsAlreadyExists(status)) return absl::OkStatus();
  // Windows close and alarms fire even while the disk is full.
  if (is_cheap) cache_.Describe();
  next_try_ = absl::ToInt64Microseconds(backend_.steady()) + 5 * kSecond;
  return status;
}

absl::Status LiveMonitor::Review() {
  const MonitorTime time = Time();
  const auto description = cache_.Description();
  if (!IsCheapToDescribe(*State()) && IsDue(time)) {
    // Acting on the description sets the time, unless the disk is full.
    next_due_ = time.now + 5 * kSecond;
    cache_.Describe();
  } else {
    cache_.DescribeIfLagging();
  }
  return cache_.Description() == description ? absl::OkStatus() : Tick();
}

absl::Status LiveMonitor::CatchUp(Work& work) {
  const auto read = State();
  std::vector<stored::Window> figured;
  absl::Status failure;
  for (stored::Window& window : WindowsToCatchUp(*read, Time().now)) {
    const absl::Status status = WorkOutFigures(*read, store_, {}, {}, work, window);
    if (status.ok()) figured.push_back(std::move(window));
    failure.Update(status);
  }
  if (figured.empty()) return Diagnose(failure, *read);
  const MutexLock lock(mutex_);
  RB_RETURN_IF_ERROR(Change(
      [&](Micros, MonitorState& state, MonitorChange& change) {
        PutFigures(figured, /*are_in_step=*/false, state, change);
        return absl::OkStatus();
      },
      {}));
  return Diagnose(failure, *read);
}

std::optional<v1::MonitorAnnouncement> LiveMonitor::NextAnnouncement() const {
  const auto state = State();
  if (state->book().outbox().empty()) return std::nullopt;
  return state->book().outbox(0);
}

absl::Status LiveMonitor::NoteDelivery(const std::string& settled_id, const std::string& failure) {
  const MutexLock lock(mutex_);
  return Change(
      [&](Micros, MonitorState& state, MonitorChange&) {
        auto& outbox = *state.book().mutable_outbox();
        if (!outbox.empty() && outbox[0].id() == settled_id) outbox.DeleteSubrange(0, 1);
        state.record.mutable_monitor()->set_webhook_failure(failure);
        return absl::OkStatus();
      },
      {});
}

Backend LiveMonitor::BackendOn(Store& store) const {
  // A row's time is refused only if it is far ahead of both clocks.
  const auto now = [this] { return std::max(backend_.now(), absl::FromUnixMicros(Time().now)); };
  return {backend_.limits, backend_.memory, store, backend_.resources, backend_.jobs, now,
          backend_.steady};
}

bool LiveMonitor::IsDue(const MonitorTime& time) const {
  // So that a clock that is wrong at the start pages nobody by itself.
  if (time.is_doubted) return false;
  return time.now >= next_due_ || time.now < cache_.Description()->time - MonitorClock::kTolerance;
}

bool LiveMonitor::RestsAfterAFailure() const {
  return absl::ToInt64Microseconds(backend_.steady()) < next_try_;
}

absl::Status LiveMonitor::Load() {
  RB_ASSIGN_OR_RETURN(std::optional<StoredMonitor> first_format, cache_.Load());
  if (!first_format.has_value()) return absl::OkStatus();
  // Another replica may convert it meanwhile.
  RB_ASSIGN_OR_RETURN(const auto turn, store_.TakeTurn(name_, /*waits=*/true));
  RB_ASSIGN_OR_RETURN(first_format, cache_.Load());
  if (!first_format.has_value()) return absl::OkStatus();
  stored::MonitorState record;
  if (!record.ParseFromString(first_format->state)) return DamagedMonitor(name_);
  MonitorChange change = {.revision = first_format->version.revision + 1};
  const MonitorTime time = Time();
  RB_ASSIGN_OR_RETURN(MonitorState state, ConvertFirstFormat(record, store_, time.now, change));
  state.lineage = first_format->version.lineage;
  return Commit(nullptr, std::move(state), std::move(change), time, /*describes=*/true);
}

absl::Status LiveMonitor::ReachTheStore() {
  RB_ASSIGN_OR_RETURN(const MonitorVersion stored, store_.VersionOf(name_));
  return Reach(stored);
}

absl::Status LiveMonitor::Change(Edit edit, Manner manner) {
  RB_ASSIGN_OR_RETURN(const auto turn, store_.TakeTurn(name_, /*waits=*/!manner.is_tick));
  if (backend_.store.is_shared()) RB_RETURN_IF_ERROR(ReachTheStore());
  const auto before = State();
  MonitorState state = *before;
  MonitorChange change = {.revision = state.revision + 1};
  const MonitorTime time = Time();
  state.book().set_trusted_time(time.trusted);
  if (!time.is_borrowed) PullBackStamps(time.now, state, change);
  change.keep_marks_from = time.trusted - state.rules.retention;
  // Looking for what has expired walks the windows.
  if (manner.always_describes || IsCheapToDescribe(state) || time.trusted >= next_expiry_) {
    ApplyRetention(time.trusted, backend_.limits, state, change);
  }
  absl::Status status = edit(time.now, state, change);
  if (status.ok()) {
    const bool describes = manner.always_describes || IsCheapToDescribe(state) ||
                           (!manner.is_tick && AffordsToDescribe(state, change));
    status = Commit(before.get(), std::move(state), std::move(change), time, describes);
  }
  return Diagnose(status, *before);
}

bool LiveMonitor::AffordsToDescribe(const MonitorState& state, const MonitorChange& change) {
  constexpr int64_t kMostCostToWaitFor = 100'000;  // About ten milliseconds.
  constexpr int64_t kBytesThatPayForAUnit = 4;     // So a large batch takes a quarter longer.
  int64_t cost = CostOfDescribing(state);
  for (const auto& page : change.pages) cost -= std::ssize(page.bytes) / kBytesThatPayForAUnit;
  return cost <= 0 || (cost <= kMostCostToWaitFor && describing_allowance_.Spend(cost));
}

absl::Status LiveMonitor::Diagnose(const absl::Status& failure, const MonitorState& read) {
  if (!absl::IsAborted(failure) && !absl::IsDataLoss(failure)) return failure;
  RB_RETURN_IF_ERROR(ReachTheStore());
  if (version() == read.version()) return DamagedMonitor(name_);
  return TryAgain(ChangedMeanwhile(name_));
}

absl::Status LiveMonitor::Commit(const MonitorState* before, MonitorState state,
                                 MonitorChange change, MonitorTime time, bool describes) {
  MonitorMemory::Charge growth(memory_);
  RB_RETURN_IF_ERROR(growth.Add(state.Bytes() - (before == nullptr ? 0 : before->Bytes()),
                                MonitorMemory::Use::kNewRows, name_));
  state.book().set_trusted_time(time.trusted);
  state.record.set_window_count(std::ssize(state.windows));
  const auto next = std::make_shared<MonitorState>(std::move(state));
  std::shared_ptr<MonitorDescription> description;
  std::shared_ptr<v1::Monitor> described;
  if (describes) {
    described = std::make_shared<v1::Monitor>(DescribeMonitor(*next, time.now));
    description = std::make_shared<MonitorDescription>(MonitorDescription{next, time.now});
  } else if (const auto apart = cache_.Description();
             !apart->is_acted_on && DiffersOnlyInRows(*apart->state, *next)) {
    described = std::make_shared<v1::Monitor>(*apart->monitor);
    description = std::make_shared<MonitorDescription>(*apart);
    const bool is_current =
        apart->state->revision == before->revision && !ChangesAnything(before, *next, change);
    if (is_current) description->state = next;
  }
  std::optional<Micros> next_due;
  if (description != nullptr) {
    next_due = ActOn(*described, *description->state, description->time, *next);
    description->monitor = described;
    description->is_acted_on = true;
  }
  if (ChangesAnything(before, *next, change)) {
    change.state = next->record.SerializeAsString();
    change.lineage = next->lineage;
    RB_RETURN_IF_ERROR(store_.Commit(name_, change));
    next->revision = change.revision;
  }
  if (next_due.has_value() || time.trusted >= next_expiry_) {
    next_expiry_ = NextExpiry(time.trusted, backend_.limits, *next);
  }
  if (next_due.has_value()) next_due_ = *next_due;
  cache_.Publish(next, std::move(description), growth);
  return absl::OkStatus();
}

Micros LiveMonitor::ActOn(v1::Monitor& described, const MonitorState& of, Micros time,
                          MonitorState& state) const {
  RememberAlarms(described, state);
  const Micros next_announcement =
      announces_ ? QueueAnnouncement(described, time, state) : kEndOfTime;
  described.set_undelivered_count(state.book().outbox_size());
  return std::min(next_announcement, NextChangeByTheClock(of, time));
}

}  // namespace rankbound::server
