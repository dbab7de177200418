#include "server/app/monitor/storage/outbox.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "server/report/monitor_notes.h"
#include "server/report/monitor_outline.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kAlarmTopic = "alarm:";

// An alarm or a shift starts with kAlarmTopic. Topics are stored, so their form must not change.
std::string TopicOf(const v1::StateCause& cause) {
  const std::string track =
      cause.version().empty() ? cause.segment() : "\nversion " + cause.version();
  if (cause.state() == v1::MONITOR_STATE_SCORE_SHIFT)
    return fmt::format("{}{}\nshift", kAlarmTopic, track);
  if (cause.state() != v1::MONITOR_STATE_ALARM) {
    return std::to_string(cause.state()) + (track.empty() ? "" : ":" + track);
  }
  if (cause.figure() == "auc") return fmt::format("{}{}", kAlarmTopic, track);
  return fmt::format("{}{}\n{} {}", kAlarmTopic, track, cause.figure(), cause.limit());
}

// In sorted order. Every new monitor has too little data, which is no news.
std::vector<std::string> TopicsOf(const v1::Monitor& monitor) {
  std::vector<std::string> topics;
  for (const v1::StateCause& cause : monitor.causes()) {
    if (cause.state() != v1::MONITOR_STATE_TOO_LITTLE_DATA) topics.push_back(TopicOf(cause));
  }
  std::ranges::sort(topics);
  return topics;
}

// Every append rewrites the outbox, so it must stay small while the webhook is down.
void DropOldestMessages(stored::Book& book) {
  constexpr int kMostMessages = 100;
  constexpr size_t kMostBytes = 256 << 10;
  int first = book.outbox_size() - 1;
  size_t bytes = book.outbox(first).ByteSizeLong();
  for (; first > 0 && book.outbox_size() - first < kMostMessages; --first) {
    bytes += book.outbox(first - 1).ByteSizeLong();
    if (bytes > kMostBytes) break;
  }
  book.mutable_outbox()->DeleteSubrange(0, first);
}

// Whoever reads the message has no use for why an earlier one did not arrive.
std::string SummaryToAnnounce(v1::Monitor monitor) {
  monitor.clear_webhook_failure();
  monitor.clear_notes();
  for (std::string& note : NotesOf(monitor)) monitor.add_notes(std::move(note));
  return SummaryOf(monitor);
}

bool HasNewAlarm(const std::vector<std::string>& topics,
                 const std::vector<std::string>& announced) {
  return std::any_of(topics.begin(), topics.end(), [&](const std::string& topic) {
    return topic.starts_with(kAlarmTopic) &&
           std::find(announced.begin(), announced.end(), topic) == announced.end();
  });
}

}  // namespace

Micros QueueAnnouncement(const v1::Monitor& described, Micros now, MonitorState& state) {
  // A state may come and go with each batch.
  constexpr Micros kLeastGap = 15 * 60 * kSecond;
  stored::Book& book = state.book();
  const std::vector<std::string> topics = TopicsOf(described);
  std::vector<std::string> announced(book.announced().begin(), book.announced().end());
  std::ranges::sort(announced);
  if (topics == announced) return kEndOfTime;
  if (!HasNewAlarm(topics, announced) && now < book.announced_time() + kLeastGap) {
    return book.announced_time() + kLeastGap;
  }
  book.mutable_announced()->Assign(topics.begin(), topics.end());
  book.set_announced_time(now);
  v1::MonitorAnnouncement& message = *book.add_outbox();
  message.set_text(absl::StrReplaceAll(described.name() + ": " + SummaryToAnnounce(described),
                                       {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
  message.set_id(fmt::format("{}/{}-{}", described.name(), now, state.revision));
  message.set_monitor(described.name());
  message.set_state(described.state());
  *message.mutable_time() = TimestampOf(now);
  *message.mutable_causes() = described.causes();
  DropOldestMessages(book);
  return kEndOfTime;
}

}  // namespace rankbound::server
