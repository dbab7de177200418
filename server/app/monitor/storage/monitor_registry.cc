#include "server/app/monitor/storage/monitor_registry.h"

#include <utility>

#include "core/base/status.h"
#include "proto/text/notice_text.h"
#include "server/app/common/log.h"
#include "server/app/monitor/intake/reference.h"
#include "server/app/monitor/storage/live_monitor.h"
#include "server/report/notices.h"
#include "server/store/errors.h"
#include "server/store/store.h"

namespace rankbound::server {

absl::Status MonitorRegistry::Sync() {
  RB_ASSIGN_OR_RETURN(auto differing, backend_.store.monitors().Versions());
  {
    const MutexLock lock(mutex_);
    for (const auto& [name, entry] : entries_) {
      const auto [stored, is_gone] = differing.try_emplace(name);
      if (is_gone || stored->second.lineage != entry.lineage) continue;
      const bool is_settled = entry.fault.ok() ? entry.monitor->version() == stored->second
                                               : Clock::now() < entry.next_try;
      if (is_settled) differing.erase(stored);
    }
  }
  // Each is looked up afresh, since the list may be out of date already.
  for (const auto& [name, version] : differing) Find(name).IgnoreError();
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<LiveMonitor>> MonitorRegistry::Find(const std::string& name) {
  if (auto known = Known(name)) {
    if (!backend_.store.is_shared()) return known;
    const auto stored = backend_.store.monitors().VersionOf(name);
    if (absl::IsUnavailable(stored.status())) return stored.status();
    if (stored.ok() && known->Reach(*stored).ok()) return known;
  }
  const MutexLock lock(names_mutex_);
  return LookUp(name);
}

absl::StatusOr<std::shared_ptr<LiveMonitor>> MonitorRegistry::LookUp(const std::string& name) {
  const auto stored = backend_.store.monitors().VersionOf(name);
  if (absl::IsNotFound(stored.status())) Forget(name);
  if (!stored.ok()) return stored.status();
  Entry entry = EntryOf(name).value_or(Entry());
  if (entry.lineage != stored->lineage) {
    Forget(name);
    entry = {.lineage = stored->lineage};
  }
  if (!entry.fault.ok() && Clock::now() < entry.next_try) return entry.fault;

  absl::Status status;
  if (entry.monitor != nullptr) {
    status = entry.monitor->Reach(*stored);
  } else {
    const auto opened = LiveMonitor::Open(backend_, memory_, name, announces_);
    entry.monitor = opened.value_or(nullptr);
    status = opened.status();
  }
  if (absl::IsNotFound(status) || absl::IsUnavailable(status)) return status;
  if (!status.ok() && entry.fault.ok()) {
    Log(LogLevel::kError, "monitor set aside",
        {{"monitor", name}, {"message", std::string(status.message())}});
  }
  entry.fault = status;
  // Loading all of it is costly, but taking in a change is not.
  entry.next_try = Clock::now() + std::chrono::seconds(entry.monitor == nullptr ? 30 : 0);
  const MutexLock lock(mutex_);
  entries_[name] = entry;
  if (!status.ok()) return status;
  return entry.monitor;
}

std::shared_ptr<LiveMonitor> MonitorRegistry::Known(const std::string& name) {
  const std::optional<Entry> entry = EntryOf(name);
  return entry.has_value() && entry->fault.ok() ? entry->monitor : nullptr;
}

std::vector<std::shared_ptr<LiveMonitor>> MonitorRegistry::All() {
  std::vector<std::shared_ptr<LiveMonitor>> all;
  const MutexLock lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (entry.fault.ok()) all.push_back(entry.monitor);
  }
  return all;
}

std::vector<v1::SetAsideMonitor> MonitorRegistry::SetAside() {
  std::vector<v1::SetAsideMonitor> all;
  const MutexLock lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (entry.fault.ok()) continue;
    all.emplace_back().set_name(name);
    all.back().set_reason(PlainText(NoticeOf(std::string(entry.fault.message()))));
  }
  return all;
}

absl::StatusOr<std::shared_ptr<LiveMonitor>> MonitorRegistry::Create(
    const v1::Monitor& monitor, const std::string& request_id, const ReferenceTable& reference) {
  const std::string& name = monitor.name();
  const MutexLock names_lock(names_mutex_);
  auto existing = LookUp(name);
  if (absl::IsNotFound(existing.status())) {
    if (const MutexLock lock(mutex_); std::ssize(entries_) >= backend_.limits.max_monitors) {
      return ResourceExhausted(
          "there are {} monitors (the server's --max-monitors); delete one first",
          backend_.limits.max_monitors);
    }
    RB_ASSIGN_OR_RETURN(auto state, MonitorState::New(monitor, request_id));
    state.book().mutable_references()->Add(reference.profiles.begin(), reference.profiles.end());
    auto created = LiveMonitor::Open(backend_, memory_, name, announces_, std::move(state));
    if (created.ok()) {
      const MutexLock lock(mutex_);
      entries_[name] = {.monitor = *created, .lineage = (*created)->version().lineage};
    }
    if (!absl::IsAborted(created.status())) return created;
    existing = LookUp(name);  // Another replica was first.
  }
  if (!existing.ok() || (!request_id.empty() && (*existing)->WasCreatedBy(request_id)))
    return existing;
  return ResourceExists(name);
}

absl::Status MonitorRegistry::Delete(const std::string& name) {
  const MutexLock lock(names_mutex_);
  RB_RETURN_IF_ERROR(backend_.store.monitors().Delete(name));
  Forget(name);
  return absl::OkStatus();
}

std::optional<MonitorRegistry::Entry> MonitorRegistry::EntryOf(const std::string& name) {
  const MutexLock lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end()) return std::nullopt;
  return found->second;
}

void MonitorRegistry::Forget(const std::string& name) {
  const MutexLock lock(mutex_);
  if (entries_.erase(name) == 0) return;
  // One that was set aside may fit now.
  for (auto& [other, entry] : entries_) entry.next_try = {};
}

}  // namespace rankbound::server
