#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_PARSER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_PARSER_H_

#include "absl/status/statusor.h"
#include "core/table/formats/text_format.h"

namespace rankbound {

// Delimited text. The parser is then given the whole text, the sample included.
absl::StatusOr<ByteSinkPtr> MakeCsvParser(const TextSample& sample, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_PARSER_H_
