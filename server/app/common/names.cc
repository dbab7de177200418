#include "server/app/common/names.h"

#include <algorithm>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<std::string> ResourceName(std::string_view collection, std::string_view name_or_id) {
  const std::string prefix = fmt::format("{}/", collection);
  const std::string_view id = name_or_id.substr(name_or_id.starts_with(prefix) ? prefix.size() : 0);
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.';
  };
  if (id.empty() || id.size() > 63 || !absl::ascii_isalnum(id.front()) ||
      !std::all_of(id.begin(), id.end(), allowed)) {
    return InvalidArgument(
        "{} is not a valid name: expected {}ID, where ID has 1 to 63 letters, digits, dots, "
        "hyphens and underscores and starts with a letter or digit",
        Quoted(name_or_id), prefix);
  }
  return prefix + std::string(id);
}

std::string FreshId() {
  return fmt::format("{}-{:08x}",
                     absl::FormatTime("%Y%m%d-%H%M%E3S", absl::Now(), absl::UTCTimeZone()),
                     std::random_device()());
}

absl::Status CheckRequestId(std::string_view request_id) {
  if (request_id.size() <= 128) return absl::OkStatus();
  return InvalidArgument("`request_id` has {} bytes, and at most 128 are allowed",
                         request_id.size());
}

}  // namespace rankbound::server
