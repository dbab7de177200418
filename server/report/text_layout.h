#ifndef RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_
#define RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_

#include <string>
#include <string_view>
#include <vector>

#include "proto/text/view_text.h"
#include "rankbound/v1/view.pb.h"

// Builds tables and sections from text.
namespace rankbound::server {

using TextRows = std::vector<std::vector<std::string>>;
using Sections = google::protobuf::RepeatedPtrField<v1::Section>;

// The rows without the columns that are empty below the header.
TextRows WithoutEmptyColumns(TextRows rows);

// The first row is the header.
v1::TextTable HeadedTable(const TextRows& rows);
// Rows of a name and a value. Those with an empty value are left out.
v1::TextTable FactTable(const TextRows& rows);

v1::Section& AddSection(std::string heading, v1::TextTable table, Sections& sections);

// An empty line, then the rows indented with their columns lined up. Nothing if there are none.
std::string TextTable(const TextRows& rows);

// An empty line, then a line for each note and one for what the guarantee assumes.
std::string TextRemarks(const std::vector<std::string>& notes,
                        const std::vector<std::string>& assumptions);

template <typename Repeated>
std::vector<std::string> Sentences(const Repeated& texts) {
  return {texts.begin(), texts.end()};
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_TEXT_LAYOUT_H_
