#include "server/app/model/repeated_looks.h"

#include <charconv>
#include <cstdint>

#include "core/base/status.h"

namespace rankbound::server {
namespace {

std::string NameOfLooks(const v1::Certificate& certificate) {
  const std::string& digest = certificate.has_caller_scores()
                                  ? certificate.caller_scores().label_digest()
                              : certificate.holdout_digest().empty() ? certificate.data().digest()
                                                                     : certificate.holdout_digest();
  return fmt::format("looks/{}", digest.substr(digest.find(':') + 1, 32));
}

// A record is the count, a space and the last request's id.
int64_t CountOfLooks(const std::string& record) {
  int64_t count = 0;
  std::from_chars(record.data(), record.data() + record.size(), count);
  return count;
}

}  // namespace

absl::Status CountLook(ResourceStore& store, const v1::Certificate& certificate,
                       std::string_view request_id) {
  return store.Revise(NameOfLooks(certificate), [&](const std::optional<std::string>& stored) {
    const std::string record = stored.value_or("0 ");
    const bool is_retry = !request_id.empty() && record.substr(record.find(' ') + 1) == request_id;
    return is_retry ? record : fmt::format("{} {}", CountOfLooks(record) + 1, request_id);
  });
}

std::optional<std::string> RepeatedLooksWarning(ResourceStore& store,
                                                const v1::Certificate& certificate) {
  if (certificate.method().empty()) return std::nullopt;
  const int64_t count = CountOfLooks(store.Get(NameOfLooks(certificate)).value_or(""));
  if (count < 2) return std::nullopt;
  return fmt::format(
      "This data has now been certified {} times. Each certificate holds by itself, "
      "but picking the best run is not covered: for that, divide 1 - confidence by the number of "
      "runs, or certify the chosen model on fresh rows.",
      count);
}

}  // namespace rankbound::server
