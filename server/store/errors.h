#ifndef RANKBOUND_SERVER_STORE_ERRORS_H_
#define RANKBOUND_SERVER_STORE_ERRORS_H_

#include <string_view>

#include "absl/status/status.h"

namespace rankbound::server {

absl::Status NoSuchResource(std::string_view name);
absl::Status ResourceExists(std::string_view name);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_ERRORS_H_
