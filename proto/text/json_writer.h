#ifndef RANKBOUND_PROTO_TEXT_JSON_WRITER_H_
#define RANKBOUND_PROTO_TEXT_JSON_WRITER_H_

#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace rankbound {

enum class JsonLayout { kCompact, kIndented };

// JSON for scripts and dashboards: the proto's field names, zeros included, and 64-bit integers as
// numbers. A message or `optional` field that is unset is left out. NaN is null, and the infinities
// are "Infinity" and "-Infinity".
std::string ToJson(const google::protobuf::Message& message,
                   JsonLayout layout = JsonLayout::kCompact);

// `text` must be UTF-8.
std::string JsonString(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_JSON_WRITER_H_
