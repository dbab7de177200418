#include "server/app/monitor/storage/announcer.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "proto/text/json_writer.h"
#include "server/app/common/log.h"
#include "server/app/monitor/storage/live_monitor.h"
#include "server/store/store.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kWebhookTask = "webhook";

}  // namespace

void Announcer::PostWhatIsDue(const std::stop_token& stop) {
  const auto now = Clock::now();
  std::map<std::string, Attempts> waiting;
  std::vector<std::pair<Clock::time_point, std::string>> due;
  for (const auto& monitor : registry_.All()) {
    if (!monitor->NextAnnouncement().has_value()) continue;
    const auto snapshot = monitor->Snapshot();
    Attempts& attempts = waiting[snapshot->name()] = attempts_[snapshot->name()];
    // A new message does not wait for the pause that an earlier one has earned.
    if (snapshot->undelivered_count() > attempts.messages) attempts.next = now;
    attempts.messages = snapshot->undelivered_count();
    if (attempts.next <= now) due.emplace_back(attempts.next, snapshot->name());
  }
  attempts_ = std::move(waiting);
  std::ranges::sort(due);
  for (const auto& [since, name] : due) {
    if (stop.stop_requested() || !backend_.store.leases().Claim(kWebhookTask).value_or(false) ||
        !PostNext(name, attempts_[name], stop)) {
      return;
    }
  }
}

bool Announcer::PostNext(const std::string& name, Attempts& attempts, const std::stop_token& stop) {
  constexpr Clock::duration kShortestPause = std::chrono::milliseconds(400);
  constexpr Clock::duration kLongestPause = std::chrono::minutes(1);
  // The replica that had the task before may have delivered the message that is known here.
  const auto monitor = registry_.Find(name).value_or(nullptr);
  const auto message = monitor == nullptr ? std::nullopt : monitor->NextAnnouncement();
  if (!message.has_value()) return true;
  absl::Status status;
  if (message->id() != attempts.settled_id) status = webhook_(ToJson(*message), stop);
  if (absl::IsResourceExhausted(status) || (!status.ok() && stop.stop_requested())) return false;

  // Each message has all present causes, so a later one can stand in for one that is refused.
  const bool is_given_up =
      absl::IsInvalidArgument(status) && monitor->Snapshot()->undelivered_count() > 1;
  const std::string failure(status.message());
  if (!status.ok()) {
    Log(LogLevel::kError, is_given_up ? "webhook message given up" : "webhook failed",
        {{"monitor", name}, {"message", failure}});
  }
  // Another replica may be able to reach it. One that has answered would only be hurried by that.
  if (absl::IsUnavailable(status)) backend_.store.leases().Release(kWebhookTask).IgnoreError();
  const bool is_settled = status.ok() || is_given_up;
  if (is_settled) attempts.settled_id = message->id();
  const bool is_noted = monitor->NoteDelivery(attempts.settled_id, failure).ok();
  attempts.pause = is_settled && is_noted
                       ? Clock::duration::zero()
                       : std::clamp(2 * attempts.pause, kShortestPause, kLongestPause);
  attempts.next = Clock::now() + attempts.pause;
  return true;
}

}  // namespace rankbound::server
