#ifndef RANKBOUND_SERVER_APP_COMMON_JSON_READER_H_
#define RANKBOUND_SERVER_APP_COMMON_JSON_READER_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}

namespace rankbound::server {

// Fills a message from protobuf's JSON mapping, strictly: an unknown or repeated key, a null inside
// an array and a nested array are each refused by their path. Protobuf's own parser drops the null
// from [1, null, 2], which would pair scores with the wrong labels.
absl::Status ParseJson(std::string_view json, int64_t max_depth,
                       google::protobuf::Message& message);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_JSON_READER_H_
