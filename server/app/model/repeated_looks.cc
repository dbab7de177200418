#include "server/app/model/repeated_looks.h"

#include <charconv>

#include "core/base/mutex.h"
#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<std::optional<std::string>> CountLook(ResourceStore& store, std::string_view digest,
                                                     std::string_view request_id) {
  static auto& mutex = *new Mutex;
  const MutexLock lock(mutex);
  // The record is the count, a space and the last request's id.
  const std::string name = fmt::format("looks/{}", digest.substr(digest.find(':') + 1, 32));
  const absl::StatusOr<std::string> stored = store.Get(name);
  if (!stored.ok() && !absl::IsNotFound(stored.status())) return stored.status();
  const std::string record = stored.value_or("0 ");
  int64_t count = 0;
  std::from_chars(record.data(), record.data() + record.size(), count);
  if (request_id.empty() || record.substr(record.find(' ') + 1) != request_id) {
    RB_RETURN_IF_ERROR(store.Commit(
        {{ResourceChange::Kind::kPut, name, fmt::format("{} {}", ++count, request_id)}}));
  }
  if (count == 1) return std::nullopt;
  return fmt::format(
      "This data has now been certified {} times on this server. Each certificate holds by itself, "
      "but picking the best run is not covered: for that, divide 1 - confidence by the number of "
      "runs, or certify the chosen model on fresh rows.",
      count);
}

}  // namespace rankbound::server
