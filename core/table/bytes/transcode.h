#ifndef RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_
#define RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_

#include <optional>
#include <string_view>

#include "core/table/bytes/byte_sink.h"
#include "core/table/options.h"

namespace rankbound {

// UTF-16, if a file's first bytes show it: by the byte order mark, or by zeros in alternate places.
std::optional<TextEncoding> SniffUtf16(std::string_view start);

// Writes UTF-8 to `next`, and refuses bytes that are not in the encoding.
ByteSinkPtr MakeTranscodingSink(TextEncoding encoding, ByteSinkPtr next);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_
