#ifndef RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_
#define RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_

#include "core/base/work.h"
#include "core/table/bytes/byte_sink.h"

namespace rankbound {

// Each reads any number of concatenated members, and refuses a file that is cut short.
//
// They call zlib and libzstd directly. libarchive's gzip filter skips the checksum, so a damaged
// file would give wrong numbers. Its zstd filter refuses long windows, and hides its memory.
ByteSinkPtr MakeGzipSink(ByteSinkPtr next);
ByteSinkPtr MakeZstdSink(ByteSinkPtr next, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_DECOMPRESS_H_
