#include "server/app/monitor/storage/monitor_cache.h"

#include <cstdint>

#include "core/base/status.h"
#include "server/app/common/log.h"
#include "server/app/monitor/serving/description.h"
#include "server/store/store.h"

namespace rankbound::server {

std::shared_ptr<const MonitorState> MonitorCache::State() const {
  const MutexLock lock(mutex_);
  return state_;
}

std::shared_ptr<const MonitorDescription> MonitorCache::Description() const {
  const MutexLock lock(mutex_);
  return description_;
}

std::shared_ptr<const v1::Monitor> MonitorCache::Snapshot() const {
  const MutexLock lock(mutex_);
  return snapshot_;
}

absl::Status MonitorCache::Reach(const MonitorVersion& stored) {
  if (State()->lineage != stored.lineage) return TryAgain(ChangedMeanwhile(name_));
  if (State()->revision >= stored.revision) return absl::OkStatus();
  const MutexLock lock(load_mutex_);
  return State()->revision >= stored.revision ? absl::OkStatus() : Load().status();
}

absl::StatusOr<std::optional<StoredMonitor>> MonitorCache::Load() {
  const auto earlier = State();
  StoredMonitor loaded;
  {
    Work reading(nullptr, backend_.memory);
    auto read = backend_.store.monitors().Load(name_, earlier ? earlier->revision : 0, reading);
    // Calls have filled the budget for the moment, which is no fault of the monitor's.
    if (earlier && absl::IsResourceExhausted(read.status())) return TryAgain(read.status());
    RB_ASSIGN_OR_RETURN(loaded, std::move(read));
  }
  if (earlier && earlier->lineage != loaded.version.lineage)
    return TryAgain(ChangedMeanwhile(name_));
  stored::MonitorState record;
  if (!record.ParseFromString(loaded.state)) return DamagedMonitor(name_);
  if (!record.has_book()) return loaded;

  MonitorMemory::Charge growth(memory_);
  RB_ASSIGN_OR_RETURN(
      MonitorState state,
      MonitorState::From(std::move(record), std::move(loaded), earlier.get(), [&](int64_t bytes) {
        return growth.Add(bytes, MonitorMemory::Use::kLoading, name_);
      }));
  const auto shared = std::make_shared<const MonitorState>(std::move(state));
  std::shared_ptr<MonitorDescription> description;
  if (!earlier || IsCheapToDescribe(*shared) || !DiffersOnlyInRows(*earlier, *shared)) {
    const Micros now = clock_.Read(shared.get()).now;
    description = std::make_shared<MonitorDescription>(MonitorDescription{
        shared, now, std::make_shared<v1::Monitor>(DescribeMonitor(*shared, now)),
        /*is_acted_on=*/true});
  }
  Publish(shared, std::move(description), growth);
  return std::nullopt;
}

void MonitorCache::Publish(std::shared_ptr<const MonitorState> state,
                           std::shared_ptr<const MonitorDescription> description,
                           MonitorMemory::Charge& growth) {
  const MutexLock lock(publish_mutex_);
  const auto known = Description();
  if (known != nullptr) {
    if (State()->revision > state->revision) return;
    if (description == nullptr || known->state->revision > description->state->revision) {
      description = known;
    }
  }
  charge_.TakeOver(growth);
  charge_.ShrinkTo(state->Bytes());
  Show(std::move(state), std::move(description));
}

void MonitorCache::Describe() {
  const MutexLock lock(describe_mutex_);
  DescribeLatest();
}

void MonitorCache::DescribeIfLagging() {
  const int64_t revision = State()->revision;
  if (Description()->state->revision >= revision) return;
  const MutexLock lock(describe_mutex_);
  if (Description()->state->revision < revision) DescribeLatest();
}

void MonitorCache::DescribeLatest() {
  const auto earlier = Description();
  const auto state = State();
  const Micros now = clock_.Read(state.get()).now;
  auto description = std::make_shared<MonitorDescription>(
      MonitorDescription{state, now, std::make_shared<v1::Monitor>(DescribeMonitor(*state, now))});
  const MutexLock lock(publish_mutex_);
  // A change may have brought a later one meanwhile.
  const auto known = Description();
  if (known != earlier && known->state->revision >= state->revision) return;
  Show(State(), std::move(description));
}

void MonitorCache::Show(std::shared_ptr<const MonitorState> state,
                        std::shared_ptr<const MonitorDescription> description) {
  // What they replace is freed after the lock.
  std::shared_ptr<const v1::Monitor> snapshot = description->monitor;
  if (description->state->revision != state->revision) {
    const bool goes_on = description == Description();
    snapshot = std::make_shared<v1::Monitor>(
        WithCountsOf(*state, goes_on ? *State() : *description->state, *description,
                     goes_on ? *Snapshot() : *snapshot));
  }
  const MutexLock lock(mutex_);
  if (snapshot_ != nullptr && !snapshot_->overall().alarm() && snapshot->overall().alarm()) {
    Log(LogLevel::kWarning, "alarm", {{"monitor", name_}, {"summary", snapshot->summary()}});
  }
  state_.swap(state);
  description_.swap(description);
  snapshot_.swap(snapshot);
}

}  // namespace rankbound::server
