#ifndef RANKBOUND_CORE_TABLE_FORMATS_JSON_PARSER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_JSON_PARSER_H_

#include "absl/status/statusor.h"
#include "core/table/formats/text_format.h"

namespace rankbound {

bool LooksLikeJson(std::string_view text);

// JSON Lines, or an array of rows. The columns are the keys that occur in the sample. The parser
// is then given the whole text, the sample included.
absl::StatusOr<ByteSinkPtr> MakeJsonParser(const TextSample& sample, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_JSON_PARSER_H_
