#ifndef RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_
#define RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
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

// Delimited text. The parser is then given the whole text, the sample included.
absl::StatusOr<ByteSinkPtr> MakeCsvParser(const TextSample& sample, ReadContext& context);

bool LooksLikeJson(std::string_view text);

// JSON Lines, or an array of rows. The columns are the keys that occur in the sample. The parser
// is then given the whole text, the sample included.
absl::StatusOr<ByteSinkPtr> MakeJsonParser(const TextSample& sample, ReadContext& context);

bool LooksLikeLibsvm(std::string_view text);

// Lines of "label index:value ...". The columns are known only at the end, so the entries are
// kept in sparse form until then. The parser is given the whole text, the sample included.
ByteSinkPtr MakeLibsvmParser(const TextSample& sample, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_TEXT_FORMAT_H_
