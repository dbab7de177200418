#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_ANNOUNCER_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_ANNOUNCER_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "server/app/common/backend.h"
#include "server/app/monitor/storage/monitor_registry.h"
#include "server/app/monitor/storage/webhook.h"

namespace rankbound::server {

// Takes the messages in the monitors' outboxes to the webhook. The monitors take turns, so that one
// whose message is refused holds up no other. Of several replicas, one at a time does this. Not
// thread-safe.
class Announcer {
 public:
  Announcer(const Backend& backend, MonitorRegistry& registry, Webhook webhook)
      : backend_(backend), registry_(registry), webhook_(std::move(webhook)) {}

  // Posts the next message of each monitor that is due, as far as the webhook's pace allows.
  void PostWhatIsDue(const std::stop_token& stop);

 private:
  using Clock = std::chrono::steady_clock;
  // Of a monitor that has messages.
  struct Attempts {
    Clock::time_point next;
    Clock::duration pause = {};
    int64_t messages = 0;  // At the last look.
    // A message that the webhook is done with, in case the store fails to note that.
    std::string settled_id;
  };

  // False if it is too early for the webhook.
  bool PostNext(const std::string& name, Attempts& attempts, const std::stop_token& stop);

  const Backend& backend_;
  MonitorRegistry& registry_;
  const Webhook webhook_;
  std::map<std::string, Attempts> attempts_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_ANNOUNCER_H_
