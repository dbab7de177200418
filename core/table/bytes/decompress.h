#ifndef RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_
#define RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_

#include "core/base/work.h"
#include "core/table/bytes/byte_sink.h"

namespace rankbound {

// Each reads any number of concatenated members, and refuses a file that is cut short.
ByteSinkPtr MakeGzipSink(ByteSinkPtr next);
ByteSinkPtr MakeZstdSink(ByteSinkPtr next, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_
