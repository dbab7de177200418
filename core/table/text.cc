#include "core/table/text.h"

#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/base/status.h"
#include "core/table/number.h"

namespace rankbound {
namespace {

bool IsAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

std::string MapUnicode(std::string_view text, int options) {
  // Sorting a run of accents takes quadratic time, and no name or label is this long.
  constexpr size_t kLongestMapped = 1024;
  if (text.size() > kLongestMapped) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

std::string_view Trim(std::string_view text) {
  const auto is_visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  static constexpr std::array<std::string_view, 10> kSpaces = {std::string_view("\0", 1),
                                                               " ",
                                                               "\t",
                                                               "\r",
                                                               "\n",
                                                               "\u00A0",
                                                               "\u202F",
                                                               "\u200B",
                                                               "\u3000",
                                                               "\uFEFF"};
  while (!text.empty() && !(is_visible(text.front()) && is_visible(text.back()))) {
    const size_t before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == before) break;
  }
  return text;
}

void AppendUtf8(char32_t point, std::string& out) {
  if (point < 0x80) return out.push_back(static_cast<char>(point));
  const auto code = static_cast<int32_t>(point);
  std::array<utf8proc_uint8_t, 4> bytes;
  const ptrdiff_t size =
      utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : 0xFFFD, bytes.data());
  out.append(reinterpret_cast<const char*>(bytes.data()), size);
}

std::string ToUtf8(std::string_view text) {
  if (IsAscii(text) || simdjson::validate_utf8(text.data(), text.size())) return std::string(text);
  // Where Windows-1252 differs from Latin-1: the bytes from 0x80.
  constexpr std::u16string_view kExtras =
      u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D"
      u"\uFFFD\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD"
      u"\u017E\u0178";
  std::string utf8;
  for (const unsigned char byte : text) {
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kExtras[byte - 0x80] : byte, utf8);
  }
  return utf8;
}

std::string Composed(std::string_view text) {
  return IsAscii(text) ? std::string(text) : MapUnicode(text, 0);
}

std::string FoldCase(std::string_view text) {
  std::string folded =
      IsAscii(text) ? std::string(text)
                    : MapUnicode(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

bool IsMissingMarker(std::string_view text) {
  static constexpr std::array<std::string_view, 13> kMarkers = {
      "", "na", "n/a", "nan", "-nan", "null", "?", "#n/a", "<na>", "\\n", "n.a.", "(null)", "nat"};
  return text.size() <= 6 &&
         std::find(kMarkers.begin(), kMarkers.end(), FoldCase(text)) != kMarkers.end();
}

std::string QuotedList(std::span<const std::string> values) {
  // gRPC turns a long message into another error.
  constexpr size_t kMostBytes = 700;
  std::string list;
  for (size_t index = 0; index < values.size(); ++index) {
    if (list.size() > kMostBytes) return fmt::format("{} and {} more", list, values.size() - index);
    list += (index == 0 ? "" : ", ") + Quoted(values[index]);
  }
  return list;
}

void AppendCsvCell(std::string_view text, std::string& out) {
  const std::string_view visible = Trim(text);
  const bool is_formula = !visible.empty() &&
                          std::string_view("=+-@").find(visible.front()) != std::string::npos &&
                          !(IsDigit(visible.back()) && ParseNumber(visible));
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string::npos;
  if (needs_quotes) out += '"';
  if (is_formula) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) out += '"';
}

}  // namespace rankbound
