#ifndef RANKBOUND_PROTO_TEXT_UTF8_H_
#define RANKBOUND_PROTO_TEXT_UTF8_H_

#include <string_view>

namespace rankbound {

// Whether a string field may hold `text`. Protobuf has no public check, and the client library
// cannot use the core's.
bool IsWellFormedUtf8(std::string_view text);

// A character that would steer a terminal, or change the direction of the text around it.
struct ControlCharacter {
  char32_t code_point = 0;
  size_t length = 0;  // 0 if the text starts with any other character.
};
ControlCharacter ControlAtStart(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_PROTO_TEXT_UTF8_H_
