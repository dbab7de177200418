#include "core/table/formats/csv_scanner.h"

#include "core/table/errors.h"

namespace rankbound {
namespace {

// Whether the record from here on has quotes only around whole cells, or after `escape` within
// them. Nothing if the text ends first, and `may_go_on`.
std::optional<bool> IsStrictRecord(std::string_view text, char delimiter, char escape,
                                   bool may_go_on) {
  enum { kAtStart, kBare, kQuoted, kClosed } state = kAtStart;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (state == kQuoted) {
      if (c == escape && (c == '\\' || text.substr(at + 1).starts_with('"'))) {
        ++at;
      } else if (c == '"') {
        state = kClosed;
      }
    } else if (IsLineEnd(c)) {
      return true;
    } else if (c == delimiter) {
      state = kAtStart;
    } else if (c != ' ') {
      if (state == kClosed || (state == kBare && c == '"')) return false;
      state = c == '"' ? kQuoted : kBare;
    }
  }
  return may_go_on ? std::nullopt : std::optional(state != kQuoted);
}

}  // namespace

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

// Spark writes a quote in a cell as \", while elsewhere a cell such as "C:\" may end in a
// backslash. So a backslash escapes only in a record that would otherwise be no CSV.
std::optional<bool> CsvScanner::EscapesByBackslash(const char* quote) {
  constexpr ptrdiff_t kLookAhead = 64 << 10;
  if (judged_record_ == next_) return escapes_by_backslash_;
  const std::string_view rest(quote, std::min(end_ - quote, kLookAhead));
  const bool may_go_on = std::ssize(rest) == kLookAhead || !is_last_;
  const std::optional<bool> is_standard = IsStrictRecord(rest, delimiter_, '"', may_go_on);
  const std::optional<bool> is_sparks =
      is_standard == true ? false : IsStrictRecord(rest, delimiter_, '\\', may_go_on);
  if ((!is_standard || !is_sparks) && std::ssize(rest) < kLookAhead) return std::nullopt;
  judged_record_ = next_;
  return escapes_by_backslash_ = is_sparks.value_or(is_standard == false);
}

const char* CsvScanner::ScanQuotedCell(const char* quote, std::string_view& cell) {
  const char* close = quote + 1;
  char escape = 0;
  int64_t breaks = 0;
  for (; close != end_; ++close) {
    if (*close == '"' && close[-1] == '\\' && escape == 0) {
      const std::optional<bool> by_backslash = EscapesByBackslash(quote);
      if (!by_backslash) return nullptr;
      if (*by_backslash) {
        escape = '\\';
        close = quote;  // It starts again, since that backslash may itself be escaped.
        breaks = 0;
        continue;
      }
    }
    if (*close == '\\' && escape == '\\' && close + 1 != end_ && !IsLineEnd(close[1])) {
      ++close;
    } else if (*close == '"') {
      if (escape == '\\' || close + 1 == end_ || close[1] != '"') break;
      escape = '"';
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
  if (escape != 0) {
    std::string& text = unescaped_.emplace_front();
    for (size_t at = 0; at < cell.size(); ++at) {
      at += cell[at] == escape && at + 1 < cell.size() &&
            (cell[at + 1] == '"' || cell[at + 1] == escape);
      text += cell[at];
    }
    cell = text;
  }
  return stop;
}

}  // namespace rankbound
