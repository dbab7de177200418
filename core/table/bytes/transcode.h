#ifndef RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_
#define RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_

#include <optional>
#include <string>
#include <string_view>

#include "core/table/bytes/byte_sink.h"
#include "core/table/options.h"

// Bytes become text here, through ICU.

namespace rankbound {

// UTF-16, if that is what ICU takes a file's first bytes for.
std::optional<TextEncoding> SniffUtf16(std::string_view start);

// Writes UTF-8 to `next`, and refuses bytes that are not in the encoding.
ByteSinkPtr MakeTranscodingSink(TextEncoding encoding, ByteSinkPtr next);

// Every byte is a character of Windows-1252, so this cannot fail.
std::string FromWindows1252(std::string_view bytes);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_TRANSCODE_H_
