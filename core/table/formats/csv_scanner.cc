#include "core/table/formats/csv_scanner.h"

#include "core/table/errors.h"

namespace rankbound {

bool CsvScanner::Widen() {
  if (std::ssize(cells_) >= limits_.max_columns) {
    status_ = TooManyColumns(limits_);
    return false;
  }
  cells_.emplace_back();
  return true;
}

bool CsvScanner::RefuseLongCell() {
  status_ = CellTooLong(limits_);
  return false;
}

const char* CsvScanner::ScanUnusualCell(const char* at, std::string_view& cell) {
  const char* const start = at;
  while (at != end_ && *at == ' ') ++at;
  if (at - start > limits_.max_cell_bytes) {
    RefuseLongCell();
    return nullptr;
  }
  if (at != end_ && *at == '"') return ScanQuotedCell(at, cell);
  const char* const stop = FindCellEnd(at);
  cell = {at, stop};
  while (cell.ends_with(' ')) cell.remove_suffix(1);
  return stop;
}

const char* CsvScanner::ScanQuotedCell(const char* quote, std::string_view& cell) {
  const char* close = quote + 1;
  bool has_escapes = false;
  int64_t breaks = 0;
  for (; close != end_; ++close) {
    if (*close == '"') {
      if (close + 1 == end_ || close[1] != '"') break;
      has_escapes = true;
      ++close;
    }
    breaks += *close == '\r' || (*close == '\n' && close[-1] != '\r');
  }
  if (close == end_) {
    // Escapes may halve the length.
    if ((close - quote) / 2 > limits_.max_cell_bytes) {
      RefuseLongCell();
    } else if (is_last_) {
      status_ = InvalidArgument("a quote is opened and never closed; is the file cut short?");
    }
    return nullptr;
  }

  const char* const stop = FindCellEnd(close + 1);
  if (std::any_of(close + 1, stop, [](char c) { return c != ' '; })) {
    if (breaks > 0) {
      status_ = InvalidArgument(
          "a quote is opened and not closed at the end of its cell; write a quote in a cell twice");
      return nullptr;
    }
    // The quotes are part of the text, as in: "Best" of the year
    cell = {quote, stop};
    return stop;
  }
  inner_lines_ += breaks;
  cell = {quote + 1, close};
  if (has_escapes) {
    std::string& text = unescaped_.emplace_front();
    for (size_t at = 0; at < cell.size(); at += cell[at] == '"' ? 2 : 1) text += cell[at];
    cell = text;
  }
  return stop;
}

}  // namespace rankbound
