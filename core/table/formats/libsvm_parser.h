#ifndef RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_PARSER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_PARSER_H_

#include "absl/status/statusor.h"
#include "core/table/formats/text_format.h"

namespace rankbound {

bool LooksLikeLibsvm(std::string_view text);

// Lines of "label index:value ...". The columns are known only at the end, so the entries are
// kept in sparse form until then. The parser is given the whole text, the sample included.
ByteSinkPtr MakeLibsvmParser(const TextSample& sample, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_LIBSVM_PARSER_H_
