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

std::shared_ptr<const v1::Monitor> MonitorCache::Snapshot() const {
  const MutexLock lock(mutex_);
  return snapshot_;
}

absl::Status MonitorCache::Reach(const MonitorVersion& stored, Micros now) {
  if (State()->lineage != stored.lineage) return TryAgain(ChangedMeanwhile(name_));
  if (State()->revision >= stored.revision) return absl::OkStatus();
  const MutexLock lock(load_mutex_);
  return State()->revision >= stored.revision ? absl::OkStatus() : Load(now).status();
}

absl::StatusOr<std::optional<StoredMonitor>> MonitorCache::Load(Micros now) {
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
  v1::Monitor described = DescribeMonitor(state, now);
  Publish(std::move(state), std::move(described), growth);
  return std::nullopt;
}

void MonitorCache::Publish(MonitorState state, v1::Monitor described,
                           MonitorMemory::Charge& growth) {
  const int64_t bytes = state.Bytes();
  // What they replace is freed after the lock.
  std::shared_ptr<const MonitorState> shared = std::make_shared<MonitorState>(std::move(state));
  std::shared_ptr<const v1::Monitor> snapshot = std::make_shared<v1::Monitor>(std::move(described));
  const MutexLock lock(mutex_);
  if (state_ != nullptr && state_->revision > shared->revision) return;
  if (snapshot_ != nullptr && !snapshot_->overall().alarm() && snapshot->overall().alarm()) {
    Log(LogLevel::kWarning, "alarm", {{"monitor", name_}, {"summary", snapshot->summary()}});
  }
  state_.swap(shared);
  snapshot_.swap(snapshot);
  charge_.TakeOver(growth);
  charge_.ShrinkTo(bytes);
}

}  // namespace rankbound::server
