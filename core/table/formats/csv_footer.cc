#include "core/table/formats/csv_footer.h"

#include "core/table/formats/csv_scanner.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

bool IsTotalsRow(std::string_view line, std::string_view lines_above, const CsvLayout& layout) {
  const TableLimits limits;
  CsvScanner scanner(line, layout.delimiter, /*is_last=*/true, limits);
  if (!scanner.Next()) return false;
  const std::string word = FoldCase(Trim(scanner.cells().front()));
  if (word != "total" && word != "totals" && word != "total:" && word != "grand total" &&
      word != "sum") {
    return false;
  }
  // It may be a category like any other.
  return FoldCase(ToUtf8(lines_above)).find(word) == std::string::npos;
}

}  // namespace

std::string_view WithoutFooter(std::string_view text, const CsvLayout& layout,
                               TableBuilder& builder) {
  std::string_view tail = text.substr(text.size() - std::min(text.size(), kFooterBytes));
  const std::string filler = {'\r', '\n', ' ', '\x1A', layout.delimiter};
  tail = tail.substr(0, tail.find_last_not_of(filler) + 1);
  const size_t line_start = tail.find_last_of("\r\n") + 1;
  if (line_start == 0) return text;
  const std::string_view line = tail.substr(line_start);
  const std::string_view rest(text.data(), line.data());

  if (line == "```" || (line.starts_with('(') && line.ends_with(" rows)") && layout.width > 1 &&
                        line.find(layout.delimiter) == std::string_view::npos)) {
    return rest;
  }
  if (IsTotalsRow(line, tail.substr(0, line_start), layout)) {
    builder.Warn(fmt::format("The last row, {}, is skipped as a row of totals.", Quoted(line)));
    return rest;
  }
  // DOS ends a file with this character.
  if (text.ends_with('\x1A')) text.remove_suffix(1);
  return text;
}

}  // namespace rankbound
