#include "core/table/formats/csv_layout.h"

#include "absl/container/flat_hash_set.h"
#include "core/table/formats/csv_header.h"
#include "core/table/formats/csv_scanner.h"
#include "core/table/read_context.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

// The dashes that Markdown and database shells put under a header.
bool IsRule(const CsvRecord& record) {
  size_t dashes = 0;
  for (const std::string& cell : record.cells) {
    if (cell.find_first_not_of("-=+:| ") != std::string::npos) return false;
    dashes = std::max(dashes, cell.size());
  }
  return dashes >= 3;
}

// R writes no header cell above its row names. Unquoted decimal commas also add a cell, so
// between commas the names must be in quotes.
bool HasRowNames(size_t header_width, std::span<const CsvRecord> rows, std::string_view text,
                 char delimiter) {
  absl::flat_hash_set<std::string_view> names;
  bool fills_last_cell = false;
  for (const CsvRecord& row : rows) {
    const std::string& name = row.cells.front();
    if (row.cells.size() != header_width + 1 || !names.insert(name).second ||
        (text[row.begin] != '"' && delimiter == ',')) {
      return false;
    }
    fills_last_cell |= !row.cells.back().empty();
  }
  return fills_last_cell;
}

std::vector<ColumnProfile> ProfileFields(const TextSample& sample, const CsvLayout& layout,
                                         size_t width, const ReadContext& context) {
  const MissingValues missing(context.options.missing_values);
  std::vector<ColumnProfile> profiles(width);
  CsvScanner scanner(sample.text.substr(layout.data_offset), layout.delimiter, sample.is_whole,
                     context.limits);
  for (size_t rows = 0; rows < kProfiledRows && scanner.Next();) {
    if (AreAllBlank(scanner.cells()) || layout.IsHeader(scanner.cells())) continue;
    ++rows;
    for (size_t field = 0; field < std::min(width, scanner.cells().size()); ++field) {
      profiles[field].Add(scanner.cells()[field], missing);
    }
  }
  return profiles;
}

bool IsTwoValued(std::span<const CsvRecord> rows, size_t field) {
  absl::flat_hash_set<std::string_view> values;
  for (const CsvRecord& row : rows) {
    if (field < row.cells.size()) values.insert(row.cells[field]);
  }
  return values.size() <= 2;
}

// Without a header: two columns, one of them with two values, can only be a label and a score.
std::string NameByContent(std::span<const CsvRecord> rows, const TableSample& sample,
                          std::vector<std::string>& names) {
  if (names.size() == 2) {
    const size_t label = IsTwoValued(rows, sample.fields[0]) ? 0 : 1;
    const size_t score_field = sample.fields[1 - label];
    if (IsTwoValued(rows, sample.fields[label]) && !IsTwoValued(rows, score_field) &&
        sample.profiles[score_field].IsNumeric()) {
      names[label] = "label";
      names[1 - label] = "score";
      return fmt::format("column {} is taken as the label and column {} as the score", label + 1,
                         2 - label);
    }
  }
  return "its columns are named by position, from 1";
}

// Leaves out an index column, and the empty ones that stray delimiters make.
std::vector<std::string> ChooseFields(const std::vector<std::string>& cells, bool has_header,
                                      TableSample& sample) {
  std::vector<std::string> names;
  for (size_t field = 0; field < cells.size(); ++field) {
    const bool is_unnamed = cells[field].empty() || cells[field].starts_with("Unnamed: 0");
    const bool is_empty = sample.profiles[field].numbers + sample.profiles[field].words == 0;
    const bool is_at_edge = field == 0 || field + 1 == cells.size();
    const bool is_index = has_header && (field == 0 || !cells[field].empty());
    if (is_unnamed && (is_index || (is_empty && (has_header || is_at_edge)))) continue;
    sample.fields.push_back(field);
    names.push_back(is_unnamed ? std::to_string(names.size() + 1) : Composed(cells[field]));
  }
  return names;
}

void WarnOfSkippedLines(const CsvStart& start, size_t top, const TextSample& sample,
                        TableBuilder& builder) {
  for (const CsvRecord& record : std::span(start.records).first(top)) {
    const std::string& first = record.cells.front();
    if (first.starts_with('#') || first.starts_with("```") || first.starts_with("sep=")) continue;
    builder.Warn(fmt::format("The table starts on line {}; the text above it is skipped.",
                             sample.first_line + start.records[top].line));
    return;
  }
}

}  // namespace

bool CsvLayout::IsHeader(std::span<const std::string_view> cells) const {
  const auto is_same = [](std::string_view cell, const std::string& name) {
    // A byte order mark in front keeps the scanner from seeing the quotes.
    return Unquoted(Trim(ToUtf8(cell))) == Unquoted(name);
  };
  // A header such as 0,1 could also be a row.
  return std::equal(cells.begin(), cells.end(), header_cells.begin(), header_cells.end(),
                    is_same) &&
         std::any_of(header_cells.begin(), header_cells.end(), [](const std::string& name) {
           return !name.empty() && !LooksLikeNumber(name);
         });
}

absl::StatusOr<CsvLayout> FindCsvLayout(const TextSample& sample, ReadContext& context) {
  RB_ASSIGN_OR_RETURN(const CsvStart start,
                      ReadCsvStart(sample, context.options.delimiter, context.limits));
  RB_ASSIGN_OR_RETURN(const CsvTop top, FindCsvTop(start, context.options));
  WarnOfSkippedLines(start, top.record, sample, context.builder);

  const CsvRecord* above = &start.records[top.record];
  std::span<const CsvRecord> rows = std::span(start.records).subspan(top.record + top.is_header);
  std::vector<std::string> cells(start.usual_width);
  if (top.is_header) {
    cells = above->cells;
    if (!rows.empty() && IsRule(rows.front())) {
      above = &rows.front();
      rows = rows.subspan(1);
    }
    if (cells.front() == "#" && start.delimiter == ' ' && cells.size() > start.usual_width) {
      cells.erase(cells.begin());
    }
    if (cells.front().starts_with("# ")) cells.front().erase(0, 2);
    if (!context.is_sheet && HasRowNames(cells.size(), rows, sample.text, start.delimiter)) {
      cells.insert(cells.begin(), "");
      context.builder.Warn(
          "The rows have one cell more than the header, so their first is skipped as a row name.");
    }
  }

  CsvLayout layout{.delimiter = start.delimiter,
                   .data_offset = top.is_header ? above->end : above->begin,
                   .data_line = sample.first_line + (top.is_header ? above->end_line : above->line),
                   .sample = {.doubts_point = start.delimiter == ';'}};
  if (top.is_header) layout.header_cells = start.records[top.record].cells;
  layout.sample.profiles = ProfileFields(sample, layout, cells.size(), context);
  std::vector<std::string> names = ChooseFields(cells, top.is_header, layout.sample);
  if (names.empty()) return InvalidArgument("the table has no column with a name or a value");
  layout.width = layout.sample.fields.back() + 1;
  if (!top.is_header) {
    const std::string naming = NameByContent(rows, layout.sample, names);
    if (!context.options.has_header) {
      context.builder.Warn(fmt::format("The table seems to have no header, so {}.", naming));
    }
  }
  layout.sample.header =
      Header(std::move(names), top.is_header ? Header::Kind::kNamed : Header::Kind::kPositional);
  return layout;
}

}  // namespace rankbound
