#ifndef RANKBOUND_CORE_TABLE_TEXT_H_
#define RANKBOUND_CORE_TABLE_TEXT_H_

#include <span>
#include <string>
#include <string_view>

namespace rankbound {

inline bool IsBlank(char c) { return c == ' ' || c == '\t'; }
inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Without the spaces at either end, no-break and zero-width ones included.
std::string_view Trim(std::string_view text);

// A number that is no character becomes the replacement character.
void AppendUtf8(char32_t point, std::string& out);

// The text itself if it is valid UTF-8, and else its bytes read as Windows-1252.
std::string ToUtf8(std::string_view text);

// UTF-8 with each accent joined to its letter (NFC), which macOS may store apart.
std::string Composed(std::string_view text);

// UTF-8 for comparison: without case, and with one form of each character (NFKC).
std::string FoldCase(std::string_view text);

// Whether a trimmed cell is empty or says NA, N/A, NaN, null, ? or the like, in any case.
bool IsMissingMarker(std::string_view text);

// For a message: "a", "b" and 12 more.
std::string QuotedList(std::span<const std::string> values);

// Appends one cell of a comma-separated file, quoted if need be. Text that a spreadsheet would
// run as a formula gets an apostrophe in front.
void AppendCsvCell(std::string_view text, std::string& out);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TEXT_H_
