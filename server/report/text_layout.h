#ifndef RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_
#define RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_

#include <string>
#include <string_view>
#include <vector>

namespace rankbound::server {

using TextRows = std::vector<std::vector<std::string>>;

// The rows without the columns that are empty below the header.
TextRows WithoutEmptyColumns(TextRows rows);

// `text` with its control characters as spaces, so that it cannot steer a terminal.
std::string OnOneLine(std::string_view text);

// An empty line, then the rows indented with their columns lined up. Nothing if there are none.
std::string TextTable(const TextRows& rows);

// An empty line, then a line for each note and one for what the guarantee assumes.
std::string TextRemarks(const std::vector<std::string>& notes,
                        const std::vector<std::string>& assumptions);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_
