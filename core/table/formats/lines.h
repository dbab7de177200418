#ifndef RANKBOUND_CORE_TABLE_FORMATS_LINES_H_
#define RANKBOUND_CORE_TABLE_FORMATS_LINES_H_

#include <algorithm>
#include <string_view>

// A line ends with LF, CR or CR LF.

namespace rankbound {

inline bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// Removes the first line from `text`, and returns it without its end.
inline std::string_view EatLine(std::string_view& text) {
  const std::string_view line(text.begin(), std::find_if(text.begin(), text.end(), IsLineEnd));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

// The lines of `text` that further bytes cannot change.
inline std::string_view WholeLines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  while (!text.empty() && !IsLineEnd(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_LINES_H_
