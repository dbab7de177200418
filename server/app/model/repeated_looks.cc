#include "server/app/model/repeated_looks.h"

#include <charconv>

#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<std::optional<std::string>> CountLook(ResourceStore& store, std::string_view digest,
                                                     std::string_view request_id) {
  // The record is the count, a space and the last request's id.
  const std::string name = fmt::format("looks/{}", digest.substr(digest.find(':') + 1, 32));
  int64_t count = 0;
  RB_RETURN_IF_ERROR(store.Revise(name, [&](const std::optional<std::string>& stored) {
    const std::string record = stored.value_or("0 ");
    std::from_chars(record.data(), record.data() + record.size(), count);
    const bool is_retry = !request_id.empty() && record.substr(record.find(' ') + 1) == request_id;
    return is_retry ? record : fmt::format("{} {}", ++count, request_id);
  }));
  if (count == 1) return std::nullopt;
  return fmt::format(
      "This data has now been certified {} times on this server. Each certificate holds by itself, "
      "but picking the best run is not covered: for that, divide 1 - confidence by the number of "
      "runs, or certify the chosen model on fresh rows.",
      count);
}

}  // namespace rankbound::server
