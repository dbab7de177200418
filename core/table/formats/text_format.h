#ifndef RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_
#define RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_

#include <cstdint>
#include <string_view>

#include "core/table/bytes/byte_sink.h"

namespace rankbound {

struct ReadContext;

// The start of a text, from which everything about its format is decided. Its length depends on
// the text alone, so no decision depends on how the bytes arrive.
struct TextSample {
  std::string_view text;
  bool is_whole = false;
  int64_t first_line = 1;
};

// Types and decimal marks are judged from at most this many rows of the sample.
inline constexpr size_t kProfiledRows = 10'000;

// Takes text in any of the text formats, and gives its rows to the context's builder.
ByteSinkPtr MakeTextFormatSink(ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_
