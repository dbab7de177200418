#ifndef RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_
#define RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/store/resource_store.h"

// The count of the certificates that were made from one table. It outlives the data set, since the
// same file can be uploaded again. Thread-safe.
namespace rankbound::server {

// Counts one more, unless `request_id` was the last to do so.
absl::Status CountLook(ResourceStore& store, const v1::Certificate& certificate,
                       std::string_view request_id);

// From the second on, a warning that picking the best is not covered. It is as true of the first
// certificate as of the last, so it is stored with none of them.
std::optional<std::string> RepeatedLooksWarning(ResourceStore& store,
                                                const v1::Certificate& certificate);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_REPEATED_LOOKS_H_
