#include "proto/text/utf8.h"

#include <array>
#include <bit>

namespace rankbound {

bool IsWellFormedUtf8(std::string_view text) {
  // A code point below the least for its length has a shorter spelling.
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    const size_t length = std::countl_one(lead);
    if (length == 0) {
      text.remove_prefix(1);
      continue;
    }
    if (length == 1 || length > 4 || length > text.size()) return false;
    char32_t code_point = lead & (0x7F >> length);
    for (const char next : text.substr(1, length - 1)) {
      if ((next & 0xC0) != 0x80) return false;
      code_point = code_point << 6 | (next & 0x3F);
    }
    const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    if (code_point < kLeastOfLength[length] || is_surrogate || code_point > 0x10FFFF) return false;
    text.remove_prefix(length);
  }
  return true;
}

ControlCharacter ControlAtStart(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x20 || lead == 0x7F) return {lead, 1};
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 3 || length > text.size() || !IsWellFormedUtf8(text.substr(0, length)))
    return {};
  char32_t point = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) point = point << 6 | (next & 0x3F);
  // The second set of controls; the marks of direction; the separators, embeddings and overrides;
  // and the isolates.
  const bool steers = point <= 0x9F || point == 0x61C || point == 0x200E || point == 0x200F ||
                      (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
  return steers ? ControlCharacter{point, length} : ControlCharacter();
}

}  // namespace rankbound
