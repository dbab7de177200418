#ifndef RANKBOUND_SERVER_APP_COMMON_NAMES_H_
#define RANKBOUND_SERVER_APP_COMMON_NAMES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace rankbound::server {

// "collection/id", from either that or the bare id. An id has 1 to 63 letters, digits, dots,
// hyphens and underscores, and starts with a letter or digit.
absl::StatusOr<std::string> ResourceName(std::string_view collection, std::string_view name_or_id);

// A new id. Later ones sort after earlier ones.
std::string FreshId();

absl::Status CheckRequestId(std::string_view request_id);

// What follows the slash.
inline std::string_view IdOf(std::string_view name) { return name.substr(name.find('/') + 1); }

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_NAMES_H_
