#ifndef RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_
#define RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/store/resource_store.h"

namespace rankbound::server {

// Counts one more certificate from the data with this digest, unless `request_id` was the last to
// do so. From the second on, returns a warning that picking the best is not covered. The count
// outlives the data set, since the same file can be uploaded again. Thread-safe.
absl::StatusOr<std::optional<std::string>> CountLook(ResourceStore& store, std::string_view digest,
                                                     std::string_view request_id);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_
