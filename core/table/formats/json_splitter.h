#ifndef RANKBOUND_CORE_TABLE_FORMATS_JSON_SPLITTER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_JSON_SPLITTER_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/table/limits.h"

namespace rankbound {

struct JsonRecord {
  size_t begin = 0;
  size_t end = 0;
  int64_t line = 0;
};

// Between rows, the rest of such a line is skipped: a comment, or the fence of a code block.
inline bool StartsJsonComment(char c) { return c == '#' || c == '/' || c == '`'; }

// Finds the objects that are rows, whether they follow each other or stand in one array, by
// counting brackets. What is inside them is checked by whoever parses them.
class JsonSplitter {
 public:
  JsonSplitter(int64_t first_line, const TableLimits& limits)
      : limits_(limits), line_(first_line) {}

  // `text` is the text of the last call, with more at its end. Adds the rows that it completes.
  absl::Status Scan(std::string_view text, std::vector<JsonRecord>& records);
  // Returns how many leading bytes are done with. The next text must lack them.
  size_t Forget();
  absl::Status Finish() const;

 private:
  absl::Status ScanBetweenRows(char c);

  const TableLimits& limits_;
  int64_t line_;
  size_t scanned_ = 0;
  JsonRecord open_;
  int64_t depth_ = 0;  // Within a row.
  bool in_array_ = false;
  bool in_comment_ = false;
  bool in_string_ = false;
  bool is_escaped_ = false;
  bool follows_return_ = false;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_JSON_SPLITTER_H_
