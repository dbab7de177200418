#ifndef RANKBOUND_PROTO_TEXT_INTERNAL_UTF8_H_
#define RANKBOUND_PROTO_TEXT_INTERNAL_UTF8_H_

#include <string_view>

namespace rankbound {

// Whether a string field may hold `text`. Protobuf has no public check, and the client library
// cannot use the core's.
bool IsWellFormedUtf8(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_INTERNAL_UTF8_H_
