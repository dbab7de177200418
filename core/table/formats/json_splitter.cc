#include "core/table/formats/json_splitter.h"

#include <utility>

#include "core/table/errors.h"
#include "core/table/formats/lines.h"
#include "core/table/text.h"

namespace rankbound {

absl::Status JsonSplitter::ScanBetweenRows(char c) {
  if (c == '{') {
    open_ = {.begin = scanned_, .line = line_};
    depth_ = 1;
  } else if (c == (in_array_ ? ']' : '[')) {
    in_array_ = !in_array_;
  } else if (StartsJsonComment(c)) {
    in_comment_ = true;
  } else if (c != ',' && !IsBlank(c) && !IsLineEnd(c)) {
    return InvalidArgument(
        "line {}: a row of JSON must be an object, such as {{\"label\": 1, \"score\": 0.9}}, but "
        "here stands {}; if the file is not JSON, use `format=csv`",
        line_, Quoted({&c, 1}));
  }
  return absl::OkStatus();
}

absl::Status JsonSplitter::Scan(std::string_view text, std::vector<JsonRecord>& records) {
  for (; scanned_ < text.size(); ++scanned_) {
    const char c = text[scanned_];
    if (in_string_) {
      in_string_ = c != '"' || is_escaped_;
      is_escaped_ = c == '\\' && !is_escaped_;
      if (c != '\n') continue;
      return InvalidArgument("line {}: a JSON string is not closed", line_);
    }
    line_ += c == '\r' || (c == '\n' && !follows_return_);
    follows_return_ = c == '\r';
    if (in_comment_) {
      in_comment_ = !IsLineEnd(c);
    } else if (depth_ == 0) {
      RB_RETURN_IF_ERROR(ScanBetweenRows(c));
    } else if (c == '"') {
      in_string_ = true;
    } else if ((c == '{' || c == '[') && ++depth_ > limits_.max_json_depth) {
      return ResourceExhausted(
          "line {}: the JSON is nested more than {} deep; the server's `limits.max_json_depth` "
          "sets this limit",
          line_, limits_.max_json_depth);
    } else if ((c == '}' || c == ']') && --depth_ == 0) {
      records.push_back({open_.begin, scanned_ + 1, open_.line});
    }
  }
  return absl::OkStatus();
}

size_t JsonSplitter::Forget() {
  const size_t done = depth_ > 0 ? std::exchange(open_.begin, 0) : scanned_;
  scanned_ -= done;
  return done;
}

absl::Status JsonSplitter::Finish() const {
  if (depth_ == 0 && !in_array_) return absl::OkStatus();
  return InvalidArgument("line {}: a JSON {} is never closed; is the file cut short?",
                         depth_ > 0 ? open_.line : line_, depth_ > 0 ? "object" : "array");
}

}  // namespace rankbound
