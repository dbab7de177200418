#include "core/base/status.h"

#include <simdjson.h>

namespace rankbound {

std::string Quoted(std::string_view text) {
  constexpr size_t kMostBytes = 60;
  size_t length = std::min(text.size(), kMostBytes);
  const auto continues_a_character = [&](size_t at) { return (text[at] & 0xC0) == 0x80; };
  while (length > 0 && length < text.size() && continues_a_character(length)) --length;

  const bool is_utf8 = simdjson::validate_utf8(text.data(), length);
  std::string quoted = "\"";
  for (const unsigned char byte : text.substr(0, length)) {
    if (byte < 0x20 || byte == 0x7F || (byte >= 0x80 && !is_utf8)) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted.append(byte == '"' ? 2 : 1, static_cast<char>(byte));
    }
  }
  return quoted + (length < text.size() ? "...\"" : "\"");
}

std::string OptionText(std::string_view field, std::string_view value) {
  constexpr size_t kLongestBare = 60;
  const bool is_bare = !value.empty() && value.size() <= kLongestBare &&
                       value.find_first_not_of(kOptionCharacters) == std::string_view::npos;
  return is_bare ? fmt::format("`{}={}`", field, value)
                 : fmt::format("`{}` {}", field, Quoted(value));
}

}  // namespace rankbound
