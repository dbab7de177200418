#include "server/report/text_layout.h"

#include <algorithm>

namespace rankbound::server {
namespace {

size_t CharacterCount(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

TextRows WithoutEmptyColumns(TextRows rows) {
  if (rows.size() < 2) return rows;
  for (size_t column = rows.front().size(); column-- > 0;) {
    const auto is_blank = [column](const auto& row) {
      return column >= row.size() || row[column].empty();
    };
    if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (std::vector<std::string>& row : rows) {
      if (column < row.size()) row.erase(row.begin() + column);
    }
  }
  return rows;
}

std::string OnOneLine(std::string_view text) {
  std::string line(text);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return line;
}

std::string TextTable(const TextRows& all_rows) {
  if (all_rows.empty()) return "";
  constexpr size_t kWidestColumn = 60;
  const TextRows rows = WithoutEmptyColumns(all_rows);
  std::vector<size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::clamp(CharacterCount(row[column]), widths[column], kWidestColumn);
    }
  }
  std::string text = "\n";
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      line += "  " + OnOneLine(row[column]);
      line.append(widths[column] - std::min(widths[column], CharacterCount(row[column])), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string TextRemarks(const std::vector<std::string>& notes,
                        const std::vector<std::string>& assumptions) {
  std::string text = "\n";
  for (const std::string& note : notes) text += "Note: " + OnOneLine(note) + "\n";
  if (!assumptions.empty()) text += "The guarantee assumes:\n";
  for (const std::string& assumption : assumptions) text += "  " + assumption + "\n";
  return text;
}

}  // namespace rankbound::server
