#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_WEBHOOK_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_WEBHOOK_H_

#include <functional>
#include <stop_token>
#include <string>

#include "absl/status/status.h"

namespace rankbound::server {

// Posts a JSON body to the address that the operator has named, and gives up soon after `stop` is
// requested. Its error must not hold the address, which is often a secret. The code is
// RESOURCE_EXHAUSTED if it is too early to post, UNAVAILABLE if no answer came, INVALID_ARGUMENT if
// sending the body again will not help, and ABORTED for any other refusal.
using Webhook = std::function<absl::Status(const std::string& body, const std::stop_token& stop)>;

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_WEBHOOK_H_
