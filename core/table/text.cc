#include "core/table/text.h"

#include <algorithm>
#include <array>

#include "core/base/status.h"
#include "core/table/number.h"

namespace rankbound {

std::string_view Trim(std::string_view text) {
  const auto is_visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  static constexpr std::array<std::string_view, 9> kSpaces = {
      " ", "\t", "\r", "\n", "\u00A0", "\u202F", "\u200B", "\u3000", "\uFEFF"};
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

std::string FoldCase(std::string_view text) {
  std::string folded(text);
  for (size_t at = 0; at < folded.size(); ++at) {
    const auto lead = static_cast<unsigned char>(folded[at]);
    if (lead >= 'A' && lead <= 'Z') folded[at] = static_cast<char>(lead + ('a' - 'A'));
    if ((lead & 0xE0) != 0xC0 || at + 1 == folded.size()) continue;
    const int point = (lead & 0x1F) << 6 | (folded[at + 1] & 0x3F);
    if ((point >= 0xC0 && point <= 0xDE && point != 0xD7) || (point >= 0x391 && point <= 0x3A9) ||
        (point >= 0x410 && point <= 0x42F)) {
      folded[at] = static_cast<char>(0xC0 | (point + 0x20) >> 6);
      folded[++at] = static_cast<char>(0x80 | ((point + 0x20) & 0x3F));
    }
  }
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
