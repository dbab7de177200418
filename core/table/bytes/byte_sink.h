#ifndef RANKBOUND_CORE_TABLE_BYTES_BYTE_SINK_H_
#define RANKBOUND_CORE_TABLE_BYTES_BYTE_SINK_H_

#include <memory>
#include <string_view>

#include "absl/status/status.h"

namespace rankbound {

// One stage of the reader. It passes what it makes of the bytes to the stage that it owns.
// Nothing is called after an error or after Close.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual absl::Status Write(std::string_view bytes) = 0;
  virtual absl::Status Close() = 0;
};

using ByteSinkPtr = std::unique_ptr<ByteSink>;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_BYTES_BYTE_SINK_H_
