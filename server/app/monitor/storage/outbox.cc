#include "server/app/monitor/storage/outbox.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kAlarmTopic = "alarm:";

// Every new monitor has too little data, which is no news.
std::vector<std::string> TopicsOf(const v1::Monitor& monitor) {
  std::vector<std::string> topics;
  if (monitor.overall().alarm()) topics.emplace_back(kAlarmTopic);
  for (const v1::Reading& reading : monitor.segments()) {
    if (reading.alarm()) topics.push_back(std::string(kAlarmTopic) + reading.segment());
  }
  for (const int state : monitor.states()) {
    if (state == v1::MONITOR_STATE_ALARM || state == v1::MONITOR_STATE_TOO_LITTLE_DATA ||
        state == v1::MONITOR_STATE_OK) {
      continue;
    }
    topics.push_back(std::to_string(state));
  }
  return topics;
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
  // A state may come and go with each batch, and so may the alarm of an open window.
  constexpr Micros kLeastGap = 15 * 60 * kSecond;
  constexpr int kMostMessages = 100;
  stored::Book& book = state.book();
  const std::vector<std::string> topics = TopicsOf(described);
  const std::vector<std::string> announced(book.announced().begin(), book.announced().end());
  if (topics == announced) return kEndOfTime;
  if (!HasNewAlarm(topics, announced) && now < book.announced_time() + kLeastGap) {
    return book.announced_time() + kLeastGap;
  }
  book.mutable_announced()->Assign(topics.begin(), topics.end());
  book.set_announced_time(now);
  if (book.outbox_size() >= kMostMessages) book.mutable_outbox()->DeleteSubrange(0, 1);
  v1::MonitorAnnouncement& message = *book.add_outbox();
  message.set_text(absl::StrReplaceAll(described.name() + ": " + described.summary(),
                                       {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
  message.set_id(fmt::format("{}/{}-{}", described.name(), now, state.revision));
  message.set_monitor(described.name());
  message.set_state(described.state());
  *message.mutable_time() = TimestampOf(now);
  return kEndOfTime;
}

}  // namespace rankbound::server
