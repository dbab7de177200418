#include "core/table/text.h"

#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/base/status.h"
#include "core/table/bytes/transcode.h"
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
  const bool is_utf8 = IsAscii(text) || simdjson::validate_utf8(text.data(), text.size());
  return is_utf8 ? std::string(text) : FromWindows1252(text);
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
