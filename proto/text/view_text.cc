#include "proto/text/view_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/time/time.h"
#include "proto/text/utf8.h"

namespace rankbound {
namespace {

size_t CharacterCount(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const auto [point, length] = ControlAtStart(text);
    const bool stays = length == 0 || point == '\n' || point == '\t';
    printable += stays ? std::string(1, text.front())
                       : fmt::format("\\u{:04x}", static_cast<uint32_t>(point));
    text.remove_prefix(stays ? 1 : length);
  }
  return printable;
}

std::string OnOneLine(std::string_view text) {
  std::string line(text);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return Printable(line);
}

std::string TableAsText(const v1::TextTable& table, std::string_view indent) {
  // One very long cell must not push every other row off the screen.
  constexpr size_t kWidestColumn = 80;
  std::vector<const google::protobuf::RepeatedPtrField<std::string>*> rows;
  if (!table.headings().empty()) rows.push_back(&table.headings());
  for (const v1::TextRow& row : table.rows()) rows.push_back(&row.cells());

  std::vector<size_t> widths;
  for (const auto* cells : rows) {
    widths.resize(std::max<size_t>(widths.size(), cells->size()));
    for (int column = 0; column < cells->size(); ++column) {
      widths[column] =
          std::clamp(CharacterCount(OnOneLine(cells->Get(column))), widths[column], kWidestColumn);
    }
  }
  std::string text;
  for (const auto* cells : rows) {
    std::string line(indent);
    for (int column = 0; column < cells->size(); ++column) {
      const std::string cell = OnOneLine(cells->Get(column));
      line += cell;
      line.append(2 + widths[column] - std::min(widths[column], CharacterCount(cell)), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string SectionsAsText(const google::protobuf::RepeatedPtrField<v1::Section>& sections) {
  std::string text;
  for (const v1::Section& section : sections) {
    const std::string indent = section.heading().empty() ? "" : "  ";
    text += "\n";
    if (!section.heading().empty()) text += OnOneLine(section.heading()) + "\n";
    text += TableAsText(section.table(), indent);
    if (!section.text().empty()) text += indent + OnOneLine(section.text()) + "\n";
    for (const std::string& item : section.items()) text += indent + "- " + OnOneLine(item) + "\n";
  }
  return text;
}

std::string TimeAsText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

}  // namespace rankbound
