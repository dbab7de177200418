#ifndef RANKBOUND_CLIENT_CPP_BYTE_SOURCE_H_
#define RANKBOUND_CLIENT_CPP_BYTE_SOURCE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace rankbound::client {

// The bytes of a table or a model file, read as they are sent. Not thread-safe.
class ByteSource {
 public:
  // "-" is standard input.
  static absl::StatusOr<std::unique_ptr<ByteSource>> FromFile(const std::string& path);
  // `bytes` must outlive the source.
  static std::unique_ptr<ByteSource> FromMemory(std::string_view bytes);

  virtual ~ByteSource() = default;

  // Replaces `piece` with the next `size` bytes, or with fewer at the end.
  virtual absl::Status Read(size_t size, std::string& piece) = 0;
  // Goes back to the start, if it can. A call is only retried if it can.
  virtual bool Rewind() = 0;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_BYTE_SOURCE_H_
