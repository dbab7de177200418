#include "proto/text/utf8.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace rankbound {
namespace {

// Removes the first character from `text`. It is negative if it is not well formed.
UChar32 EatCodePoint(std::string_view& text) {
  const auto size = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0;
  UChar32 point = 0;
  U8_NEXT(text, length, size, point);
  text.remove_prefix(length);
  return point;
}

}  // namespace

bool IsWellFormedUtf8(std::string_view text) {
  while (!text.empty()) {
    if (EatCodePoint(text) < 0) return false;
  }
  return true;
}

ControlCharacter ControlAtStart(std::string_view text) {
  std::string_view rest = text;
  const auto point = static_cast<char32_t>(EatCodePoint(rest));
  // Both sets of controls; the marks of direction; the separators, embeddings and overrides;
  // and the isolates.
  const bool steers = point < 0x20 || (point >= 0x7F && point <= 0x9F) || point == 0x61C ||
                      point == 0x200E || point == 0x200F || (point >= 0x2028 && point <= 0x202E) ||
                      (point >= 0x2066 && point <= 0x2069);
  return steers ? ControlCharacter{point, text.size() - rest.size()} : ControlCharacter();
}

}  // namespace rankbound
