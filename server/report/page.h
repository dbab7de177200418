#ifndef RANKBOUND_SERVER_REPORT_PAGE_H_
#define RANKBOUND_SERVER_REPORT_PAGE_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/report/plots.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

// Builds one self-contained HTML page, for the screen and for print. Every argument is plain text,
// and stays text. The page has no script and loads nothing.
class Page {
 public:
  using Rows = TextRows;

  explicit Page(std::string_view title);

  // A line under the title.
  void Byline(std::string_view text);
  // The answer, in a box.
  void Lead(std::string_view text, v1::Tone tone = v1::TONE_UNSPECIFIED);
  // Starts a part of the page, within which headings are one level lower. An empty title ends it.
  void Part(std::string_view title);
  void Heading(std::string_view text);
  // A heading over whatever `add_body` adds, or nothing if it adds nothing. If an earlier part has
  // the very same section, a line points to that part instead.
  void Section(std::string_view heading, absl::FunctionRef<void()> add_body);
  void Paragraph(std::string_view text);
  // What the author of a plan wrote, set off from what the program did.
  void Comments(const std::vector<std::string>& paragraphs);
  // A heading and its bullets, or nothing if there are none.
  void List(std::string_view heading, const std::vector<std::string>& items);
  // The same under the heading "Warnings", with the fields that they name set as code.
  void Warnings(const std::vector<std::string>& warnings);
  // The first row is the header. A column that is empty below it is left out.
  void Table(const Rows& rows);
  // The same with the last cell of each row in the colour of the row's tone.
  void TonedTable(const v1::TextTable& table);
  // Rows of a name and a value. Those with an empty value are left out.
  void Facts(const Rows& rows);
  void Figure(const RocPlot& plot, std::string_view caption);
  // Two abreast, if there are several.
  void Figures(const std::vector<CaptionedPlot>& plots);
  void Figure(const IntervalPlot& plot, std::string_view caption);
  // Blank lines for each role's name, date and signature. Nothing if there are no roles.
  void SignOff(const std::vector<std::string>& roles);

  std::string Finish(const google::protobuf::Timestamp& written) &&;

 private:
  std::string html_;
  std::string part_;  // The title of the current part, if any.
  std::map<std::string, std::string> first_part_of_section_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PAGE_H_
