#include "server/report/text_layout.h"

#include <algorithm>

namespace rankbound::server {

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

v1::TextTable HeadedTable(const TextRows& rows) {
  v1::TextTable table;
  for (const std::vector<std::string>& row : rows) {
    auto* cells =
        &row == &rows.front() ? table.mutable_headings() : table.add_rows()->mutable_cells();
    cells->Add(row.begin(), row.end());
  }
  return table;
}

v1::TextTable FactTable(const TextRows& rows) {
  v1::TextTable table;
  for (const std::vector<std::string>& row : rows) {
    if (!row.back().empty()) table.add_rows()->mutable_cells()->Add(row.begin(), row.end());
  }
  return table;
}

v1::Section& AddSection(std::string heading, v1::TextTable table, Sections& sections) {
  v1::Section& section = *sections.Add();
  section.set_heading(std::move(heading));
  if (!table.rows().empty()) *section.mutable_table() = std::move(table);
  return section;
}

std::string TextTable(const TextRows& rows) {
  return rows.empty() ? "" : "\n" + TableAsText(HeadedTable(WithoutEmptyColumns(rows)), "  ");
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
