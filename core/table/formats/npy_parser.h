#ifndef RANKBOUND_CORE_TABLE_FORMATS_NPY_PARSER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_NPY_PARSER_H_

#include "core/table/bytes/byte_sink.h"
#include "core/table/read_context.h"

namespace rankbound {

// NumPy's npy file, in which the Python client sends frames without printing a number. Row n
// counts as line n.
ByteSinkPtr MakeNpyParser(ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_NPY_PARSER_H_
