#ifndef RANKBOUND_SERVER_PROGRAM_HTTP_WEBHOOK_H_
#define RANKBOUND_SERVER_PROGRAM_HTTP_WEBHOOK_H_

#include <string>

#include "absl/status/statusor.h"
#include "server/app/monitor/storage/webhook.h"

namespace rankbound::server {

// Posts to `url` over HTTP or HTTPS, and follows no redirect. An empty `url` gives no webhook.
absl::StatusOr<Webhook> HttpWebhook(const std::string& url);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_HTTP_WEBHOOK_H_
