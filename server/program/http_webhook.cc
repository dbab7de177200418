#include "server/program/http_webhook.h"

#include <curl/curl.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <memory>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

using WebhookClock = std::chrono::steady_clock;

size_t KeepStartOfAnswer(char* bytes, size_t size, size_t count, void* answer) {
  constexpr size_t kMostBytes = 4096;
  auto& kept = *static_cast<std::string*>(answer);
  kept.append(bytes, std::min(size * count, kMostBytes - kept.size()));
  return size * count;
}

// For the log and the monitor's readers. A receiver may repeat the address, whose longer words may
// be secrets.
std::string ReasonIn(std::string answer, const std::string& url) {
  for (const std::string& word :
       std::vector<std::string>(absl::StrSplit(url, absl::ByAnyChar("/?&=:@%#")))) {
    if (word.size() >= 6) absl::StrReplaceAll({{word, "..."}}, &answer);
  }
  return absl::CHexEscape(answer.substr(0, 200));
}

int AbortIfStopped(void* stop, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                   curl_off_t /*unused*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

absl::Status PostJson(const std::string& url, WebhookClock::time_point& not_before,
                      const std::string& body, const std::stop_token& stop) {
  if (WebhookClock::now() < not_before) return ResourceExhausted("it is too early for the webhook");
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> call(curl_easy_init(),
                                                                 curl_easy_cleanup);
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  if (call == nullptr || headers == nullptr)
    return absl::InternalError("no memory for the webhook");
  std::string answer;
  // libcurl does not read the variable by itself.
  if (const char* authorities = std::getenv("SSL_CERT_FILE"))
    curl_easy_setopt(call.get(), CURLOPT_CAINFO, authorities);
  curl_easy_setopt(call.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(call.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(call.get(), CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(call.get(), CURLOPT_USERAGENT, "rankbound/" RANKBOUND_VERSION);
  curl_easy_setopt(call.get(), CURLOPT_CONNECTTIMEOUT, 10L);
  curl_easy_setopt(call.get(), CURLOPT_TIMEOUT, 60L);
  curl_easy_setopt(call.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(call.get(), CURLOPT_WRITEFUNCTION, KeepStartOfAnswer);
  curl_easy_setopt(call.get(), CURLOPT_WRITEDATA, &answer);
  curl_easy_setopt(call.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(call.get(), CURLOPT_XFERINFOFUNCTION, AbortIfStopped);
  curl_easy_setopt(call.get(), CURLOPT_XFERINFODATA, &stop);
  if (const CURLcode result = curl_easy_perform(call.get()); result != CURLE_OK) {
    return Error(absl::StatusCode::kUnavailable, "the webhook was not reached: {}",
                 curl_easy_strerror(result));
  }
  long status = 0;
  curl_easy_getinfo(call.get(), CURLINFO_RESPONSE_CODE, &status);
  curl_off_t asked_seconds = 0;
  curl_easy_getinfo(call.get(), CURLINFO_RETRY_AFTER, &asked_seconds);
  // Slack takes one message a second.
  not_before =
      WebhookClock::now() + std::chrono::seconds(std::clamp<curl_off_t>(asked_seconds, 1, 3600));
  if (status / 100 == 2) return absl::OkStatus();
  const bool is_for_good = status / 100 == 4 && status != 408 && status != 425 && status != 429;
  return Error(is_for_good ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kAborted,
               "the webhook answered with the status {}{}{}", status, answer.empty() ? "" : ": ",
               ReasonIn(answer, url));
}

}  // namespace

absl::StatusOr<Webhook> HttpWebhook(const std::string& url) {
  if (url.empty()) return Webhook();
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
    return absl::InternalError("libcurl, which calls the webhook, could not start");
  }
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (!(url.starts_with("http://") || url.starts_with("https://")) ||
      curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    return InvalidArgument("--webhook must be a whole URL that starts with http:// or https://");
  }
  return Webhook(std::bind_front(PostJson, url, WebhookClock::time_point()));
}

}  // namespace rankbound::server
