#include "server/report/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/str_split.h"
#include "core/base/status.h"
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
hr { margin: 2.2rem 0 0; border: 0; border-top: 2px solid #1b1f24; break-after: avoid; }
hr + h2 { margin-top: .6rem; }
.byline { margin: -.7rem 0 1rem; color: #555e68; }
.comments { margin: .6rem 0; padding-left: 1rem; border-left: 2px solid #d9dee4; }
.comments p { margin: .4rem 0; }
.lead p { margin: .4rem 0; }
.lead { font-size: 1.1rem; padding: .4rem 1rem; margin: 1rem 0; border-left: .35rem solid #0b5cad;
        background: #f0f5fb; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
.lead.good { border-color: #0a7a55; background: #edf8f2; }
.lead.bad { border-color: #b3261e; background: #fdf0ee; }
.lead.unsure { border-color: #a86a00; background: #fdf6e6; }
.warnings { padding: .1rem 1rem; margin: 1rem 0; border-left: .35rem solid #a86a00; background: #fdf6e6; }
.warnings h2, .warnings h3 { margin-top: .6rem; }
ul { padding-left: 1.2rem; }
.table { overflow-x: auto; margin: .6rem 0; }
table { border-collapse: collapse; width: 100%; font-size: .9em; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25rem .7rem .25rem 0;
         border-bottom: 1px solid #d9dee4; overflow-wrap: break-word; }
.dense table { font-size: .78em; }
td.short { white-space: nowrap; }
.unbroken { overflow-wrap: anywhere; min-width: 8em; }
th[scope=row] { width: 11rem; }
tr.good td:last-child { color: #0a7a55; font-weight: bold; }
tr.bad td:last-child { color: #b3261e; font-weight: bold; }
tr.unsure td:last-child { color: #8a5700; font-weight: bold; }
.sign-off td { height: 3em; border-bottom-color: #1b1f24; vertical-align: bottom; }
.sign-off table { table-layout: fixed; border-collapse: separate; border-spacing: .8em 0; }
.sign-off th, .sign-off td:first-child { border: 0; }
tr, li, figure, .table.brief, .lead, .sign-off { break-inside: avoid; }
figure { margin: .8rem 0; }
figcaption, footer { color: #555e68; font-size: .87rem; }
footer { margin-top: 2rem; }
svg { font-size: 13px; fill: #1b1f24; overflow: visible; }
svg.cut { overflow: hidden; }
.labels { font-size: 12px; }
.abreast { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 1.5rem; }
.curves { display: flex; flex-wrap: wrap; align-items: start; gap: 0 1.2rem; }
.curves > svg { width: 26rem; max-width: 100%; }
.curves ul { flex: 1 14rem; margin: .5rem 0; padding: 0; font-size: .9em; }
.curves li { display: flex; gap: .5rem; }
.curves li svg { flex: none; width: 30px; height: 18px; }
.intervals { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 0 1.2rem;
             padding-right: 1.6rem; font-size: 13px; }
.intervals span { min-height: 22px; text-align: right; }
.intervals svg { width: 100%; height: 22px; min-height: 100%; font-size: 12px; }
.intervals p { grid-column: -2; margin: 0; text-align: center; }
.grid { stroke: #e2e6ea; }
.axis { stroke: #1b1f24; }
.reference { stroke: #555e68; stroke-dasharray: 4 4; }
.band { opacity: .17; }
.curve { fill: none; stroke-linejoin: round; }
.guaranteed { stroke: #0b5cad; stroke-width: 4; }
.approximate { stroke: #6b7580; stroke-width: 2.5; stroke-dasharray: 5 2; }
@media screen and (max-width: 40rem) {
  body { margin: 1rem auto; }
  h1 { font-size: 1.25rem; }
  .lead { font-size: 1rem; }
  th[scope=row] { width: 6.5rem; }
  .wide thead { display: none; }
  .wide tr { display: grid; grid-template-columns: 1fr 1fr; padding: .4rem 0;
             border-bottom: 1px solid #d9dee4; }
  .wide td { padding: .1rem .5rem .1rem 0; border: 0; }
  .wide td:empty { display: none; }
  .wide td:first-child, .wide td:not(.short) { grid-column: 1 / -1; }
  .wide td:first-child { font-weight: bold; }
  .wide td::before { content: attr(data-heading); display: block; color: #555e68;
                          font-size: .9em; font-weight: normal; white-space: normal; }
  .intervals { grid-template-columns: 1fr; padding: 0 1.2rem; }
  .intervals span { min-height: 0; text-align: left; }
}
@page { size: A4; margin: 16mm 18mm;
        @bottom-right { content: counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print {
  html { font-size: 9pt; }
  body { font-size: 1rem; line-height: 1.35; max-width: none; margin: 0; padding: 0; }
  h2 { margin: 1.2rem 0 .4rem; }
  h3 { margin: .9rem 0 .3rem; }
  hr { margin-top: 1.4rem; }
  .lead { font-size: 1rem; margin: .6rem 0; }
  .table { overflow: visible; }
  th, td { padding-top: .15rem; padding-bottom: .15rem; }
  .curves > svg { width: 70mm; font-size: 15px; }
  .intervals, .intervals svg { font-size: .9rem; }
  .intervals span { min-height: 17px; }
  .intervals svg { height: 17px; }
}
)";

std::string Element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, EscapeHtml(text));
}

// A number or a range must not break across lines. Longer text breaks between its words, and only
// a word that is longer than any number, such as a digest, breaks anywhere.
std::string_view ClassOfCell(const std::string& text) {
  constexpr size_t kLongestNumber = 24;
  if (text.size() <= kLongestNumber) return "short";
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (word.size() > kLongestNumber) return "unbroken";
  }
  return "words";
}

// On a phone, each cell of a wide table shows its own heading.
std::string Cell(const std::string& text, std::string_view heading) {
  return fmt::format(R"(<td class="{}" data-heading="{}">{}</td>)", ClassOfCell(text),
                     EscapeHtml(heading), EscapeHtml(text));
}

std::string_view ClassOfTone(v1::Tone tone) {
  constexpr std::string_view kClasses[] = {"", "good", "bad", "unsure"};
  return kClasses[static_cast<int>(tone)];
}

std::string NoticeHtml(const v1::Notice& notice) {
  std::string html;
  for (const v1::NoticePart& part : notice.parts()) {
    const std::string value = part.value().empty() ? "" : "=" + part.value();
    html += part.field().empty() ? EscapeHtml(part.text()) : Element("code", part.field() + value);
  }
  return html;
}

std::string FigureOf(const std::string& plot, std::string_view caption) {
  return plot.empty() ? "" : "<figure>" + plot + Element("figcaption", caption) + "</figure>\n";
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

void Page::Byline(std::string_view text) {
  html_ += "<p class=\"byline\">" + EscapeHtml(text) + "</p>\n";
}

void Page::Lead(std::string_view text, v1::Tone tone) {
  html_ += fmt::format("<div class=\"lead {}\">", ClassOfTone(tone));
  for (const absl::string_view line : absl::StrSplit(std::string(text), '\n')) {
    html_ += Element("p", {line.data(), line.size()});
  }
  html_ += "</div>\n";
}

void Page::Part(std::string_view title) {
  part_ = title;
  html_ += "<hr>\n" + (part_.empty() ? "" : Element("h2", title) + "\n");
}

void Page::Heading(std::string_view text) {
  html_ += Element(part_.empty() ? "h2" : "h3", text) + "\n";
}

void Page::Section(std::string_view heading, absl::FunctionRef<void()> add_body) {
  const size_t start = html_.size();
  Heading(heading);
  const size_t body_start = html_.size();
  add_body();
  if (html_.size() == body_start) return html_.resize(start);
  if (part_.empty()) return;
  const auto [first, is_new] = first_part_of_section_.try_emplace(html_.substr(start), part_);
  if (is_new) return;
  html_.resize(start);
  Paragraph(fmt::format("{}: see “{}”.", heading, first->second));
}

void Page::Paragraph(std::string_view text) {
  if (!text.empty()) html_ += Element("p", text) + "\n";
}

void Page::Comments(const std::vector<std::string>& paragraphs) {
  if (paragraphs.empty()) return;
  html_ += "<div class=\"comments\">\n";
  for (const std::string& paragraph : paragraphs) Paragraph(paragraph);
  html_ += "</div>\n";
}

void Page::List(std::string_view heading, const std::vector<std::string>& items) {
  if (items.empty()) return;
  Heading(heading);
  html_ += "<ul>\n";
  for (const std::string& item : items) html_ += Element("li", item) + "\n";
  html_ += "</ul>\n";
}

void Page::Warnings(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return;
  html_ += "<section class=\"warnings\">\n";
  Heading("Warnings");
  html_ += "<ul>\n";
  for (const std::string& warning : warnings)
    html_ += "<li>" + NoticeHtml(NoticeOf(warning)) + "</li>\n";
  html_ += "</ul>\n</section>\n";
}

void Page::Table(const Rows& rows) { TonedTable(HeadedTable(WithoutEmptyColumns(rows))); }

void Page::Facts(const Rows& rows) { TonedTable(FactTable(rows)); }

void Page::TonedTable(const v1::TextTable& table) {
  if (table.rows().empty()) return;
  constexpr int kMostRowsKeptTogether = 10;
  const bool has_header = !table.headings().empty();
  html_ +=
      fmt::format("<div class=\"table{}{}{}\"><table>\n", table.headings_size() > 3 ? " wide" : "",
                  table.headings_size() > 8 ? " dense" : "",
                  table.rows_size() <= kMostRowsKeptTogether ? " brief" : "");
  if (has_header) {
    html_ += "<thead><tr>";
    for (const std::string& heading : table.headings()) {
      html_ += fmt::format(R"(<th class="{}">{}</th>)", ClassOfCell(heading), EscapeHtml(heading));
    }
    html_ += "</tr></thead>\n";
  }
  for (const v1::TextRow& row : table.rows()) {
    html_ += row.tone() == v1::TONE_UNSPECIFIED
                 ? "<tr>"
                 : fmt::format("<tr class=\"{}\">", ClassOfTone(row.tone()));
    for (int column = 0; column < row.cells_size(); ++column) {
      const std::string& cell = row.cells(column);
      if (!has_header && column == 0) {
        html_ += "<th scope=\"row\">" + EscapeHtml(cell) + "</th>";
      } else {
        html_ += Cell(cell, column < table.headings_size() ? table.headings(column) : "");
      }
    }
    html_ += "</tr>\n";
  }
  html_ += "</table></div>\n";
}

void Page::Figure(const RocPlot& plot, std::string_view caption) {
  html_ += FigureOf(ToHtml(ToCurvePlot(plot)), caption);
}

void Page::Figures(const std::vector<CaptionedPlot>& plots) {
  for (size_t first = 0; first < plots.size(); first += 2) {
    html_ += "<div class=\"abreast\">\n";
    for (size_t index = first; index < std::min(first + 2, plots.size()); ++index)
      html_ += FigureOf(ToHtml(plots[index].plot), plots[index].caption);
    html_ += "</div>\n";
  }
}

void Page::Figure(const IntervalPlot& plot, std::string_view caption) {
  html_ += FigureOf(ToHtml(plot), caption);
}

void Page::SignOff(const std::vector<std::string>& roles) {
  if (roles.empty()) return;
  html_ += "<section class=\"sign-off\">\n";
  Heading("Sign-off");
  Rows rows = {{"Role", "Name", "Date", "Signature"}};
  for (const std::string& role : roles) rows.push_back({role, " ", " ", " "});
  Table(rows);
  html_ += "</section>\n";
}

std::string Page::Finish(const google::protobuf::Timestamp& written) && {
  return std::move(html_) + "<footer>Written on " + TimeAsText(written) +
         " UTC by rankbound " RANKBOUND_VERSION
         ". Lower bounds are rounded down, and upper bounds up.</footer>\n</body>\n</html>\n";
}

}  // namespace rankbound::server
