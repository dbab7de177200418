#include "server/report/page.h"

#include <fmt/core.h>

#include "absl/strings/str_split.h"
#include "server/report/escape.h"
#include "server/report/notices.h"

namespace rankbound::server {
namespace {

constexpr std::string_view kPageStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff;
       max-width: 48rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0 0 1rem; }
h2 { font-size: 1.1rem; margin: 1.8rem 0 .5rem; break-after: avoid; }
h3 { font-size: 1rem; margin: 1.4rem 0 .4rem; break-after: avoid; }
hr { margin: 2.2rem 0 0; border: 0; border-top: 2px solid #1b1f24; }
.lead p { margin: .4rem 0; }
.lead { font-size: 1.1rem; padding: .4rem 1rem; margin: 1rem 0; border-left: .35rem solid #0b5cad;
        background: #f0f5fb; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
.good { border-color: #0a7a55; background: #edf8f2; }
.bad { border-color: #b3261e; background: #fdf0ee; }
.unsure { border-color: #a86a00; background: #fdf6e6; }
table { border-collapse: collapse; width: 100%; margin: .6rem 0; font-size: .9em;
        font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25rem .7rem .25rem 0;
         border-bottom: 1px solid #d9dee4; }
th { overflow-wrap: normal; }
.short { white-space: nowrap; }
th[scope=row] { width: 11rem; }
tr, li, figure { break-inside: avoid; }
figure { margin: .8rem 0; }
figcaption, footer { color: #555e68; font-size: .87rem; }
footer { margin-top: 2rem; }
svg { width: 100%; font-size: 12px; fill: #1b1f24; }
.grid { stroke: #e2e6ea; }
.reference { stroke: #555e68; stroke-dasharray: 4 4; }
.band { opacity: .17; }
.curve { fill: none; stroke-width: 2; stroke-linejoin: round; }
.guaranteed { stroke: #0b5cad; stroke-width: 4; }
.approximate { stroke: #6b7580; stroke-width: 2.5; stroke-dasharray: 5 2; }
@page { margin: 18mm; }
@media print { body { font-size: 10pt; max-width: none; margin: 0; padding: 0; } }
)";

std::string Element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, EscapeHtml(text));
}

// A number or a range must not break across lines, while a long name may.
std::string Cell(std::string_view text) {
  if (text.size() > 22) return Element("td", text);
  return "<td class=\"short\">" + EscapeHtml(text) + "</td>";
}

std::string NoticeHtml(const v1::Notice& notice) {
  std::string html;
  for (const v1::NoticePart& part : notice.parts()) {
    const std::string value = part.value().empty() ? "" : "=" + part.value();
    html += part.field().empty() ? EscapeHtml(part.text()) : Element("code", part.field() + value);
  }
  return html;
}

std::string FigureOf(const std::string& svg, std::string_view caption) {
  return svg.empty() ? "" : "<figure>" + svg + Element("figcaption", caption) + "</figure>\n";
}

}  // namespace

Page::Page(std::string_view title)
    : html_(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
)",
                        EscapeHtml(title), kPageStyle)) {}

void Page::Lead(std::string_view text, v1::Tone tone) {
  constexpr std::string_view kClasses[] = {"lead", "lead good", "lead bad", "lead unsure"};
  html_ += fmt::format("<div class=\"{}\">", kClasses[static_cast<int>(tone)]);
  for (const absl::string_view line : absl::StrSplit(std::string(text), '\n')) {
    html_ += Element("p", {line.data(), line.size()});
  }
  html_ += "</div>\n";
}

void Page::Part(std::string_view title) {
  is_in_part_ = !title.empty();
  html_ += "<hr>\n" + (is_in_part_ ? Element("h2", title) + "\n" : "");
}

void Page::Heading(std::string_view text) {
  html_ += Element(is_in_part_ ? "h3" : "h2", text) + "\n";
}

void Page::Paragraph(std::string_view text) { html_ += Element("p", text) + "\n"; }

void Page::List(std::string_view heading, const std::vector<std::string>& items) {
  if (items.empty()) return;
  Heading(heading);
  html_ += "<ul>\n";
  for (const std::string& item : items) html_ += Element("li", item) + "\n";
  html_ += "</ul>\n";
}

void Page::Warnings(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return;
  Heading("Warnings");
  html_ += "<ul>\n";
  for (const std::string& warning : warnings)
    html_ += "<li>" + NoticeHtml(NoticeOf(warning)) + "</li>\n";
  html_ += "</ul>\n";
}

void Page::Table(const Rows& rows) { Add(HeadedTable(WithoutEmptyColumns(rows))); }

void Page::Facts(const Rows& rows) { Add(FactTable(rows)); }

void Page::Add(const v1::TextTable& table) {
  if (table.rows().empty()) return;
  const bool has_header = !table.headings().empty();
  html_ += "<table>\n";
  if (has_header) {
    html_ += "<thead><tr>";
    for (const std::string& heading : table.headings()) html_ += Element("th", heading);
    html_ += "</tr></thead>\n";
  }
  for (const v1::TextRow& row : table.rows()) {
    html_ += "<tr>";
    for (const std::string& cell : row.cells()) {
      const bool names_the_row = !has_header && &cell == &row.cells(0);
      html_ += names_the_row ? "<th scope=\"row\">" + EscapeHtml(cell) + "</th>" : Cell(cell);
    }
    html_ += "</tr>\n";
  }
  html_ += "</table>\n";
}

void Page::Figure(const RocPlot& plot, std::string_view caption) {
  html_ += FigureOf(ToSvg(plot), caption);
}

void Page::Figure(const IntervalPlot& plot, std::string_view caption) {
  html_ += FigureOf(ToSvg(plot), caption);
}

std::string Page::Finish(const google::protobuf::Timestamp& written) && {
  return std::move(html_) + "<footer>Written on " + TimeAsText(written) +
         " UTC by rankbound " RANKBOUND_VERSION
         ". Lower bounds are rounded down, and upper bounds up.</footer>\n</body>\n</html>\n";
}

}  // namespace rankbound::server
