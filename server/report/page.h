#ifndef RANKBOUND_SERVER_REPORT_PAGE_H_
#define RANKBOUND_SERVER_REPORT_PAGE_H_

#include <string>
#include <string_view>
#include <vector>

#include "server/report/plots.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

// Builds one self-contained HTML page, for the screen and for print. Every argument is plain text,
// and stays text. The page has no script and loads nothing.
class Page {
 public:
  using Rows = TextRows;

  explicit Page(std::string_view title);

  // The answer, in a box.
  void Lead(std::string_view text, v1::Tone tone = v1::TONE_UNSPECIFIED);
  // Starts a part of the page, within which headings are one level lower. An empty title ends it.
  void Part(std::string_view title);
  void Heading(std::string_view text);
  void Paragraph(std::string_view text);
  // A heading and its bullets, or nothing if there are none.
  void List(std::string_view heading, const std::vector<std::string>& items);
  // The same under the heading "Warnings", with the fields that they name set as code.
  void Warnings(const std::vector<std::string>& warnings);
  // The first row is the header. A column that is empty below it is left out.
  void Table(const Rows& rows);
  // Rows of a name and a value. Those with an empty value are left out.
  void Facts(const Rows& rows);
  void Figure(const RocPlot& plot, std::string_view caption);
  void Figure(const IntervalPlot& plot, std::string_view caption);

  std::string Finish(const google::protobuf::Timestamp& written) &&;

 private:
  void Add(const v1::TextTable& table);

  std::string html_;
  bool is_in_part_ = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PAGE_H_
