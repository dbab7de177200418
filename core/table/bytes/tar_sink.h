#ifndef RANKBOUND_CORE_TABLE_BYTES_TAR_SINK_H_
#define RANKBOUND_CORE_TABLE_BYTES_TAR_SINK_H_

#include <functional>
#include <string>

#include "core/table/bytes/byte_sink.h"

namespace rankbound {

// Takes a tar archive, and writes each file to the sink that `open` gives for its name. It passes
// over empty files, and the marks and checksums that Spark and macOS leave beside their data. An
// error gets the name of its file.
ByteSinkPtr MakeTarSink(std::function<ByteSinkPtr(const std::string& name)> open);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_TAR_SINK_H_
