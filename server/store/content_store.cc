#include "server/store/content_store.h"

#include "core/base/status.h"

namespace rankbound::server {

NewContent::~NewContent() {
  // What cannot be removed now is removed once this process is gone.
  if (!published_ && written_.id != 0) store_.Remove(written_.id).IgnoreError();
}

absl::Status NewContent::Append(std::string_view bytes) {
  constexpr size_t kChunkBytes = 1 << 20;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kChunkBytes - buffer_.size());
    buffer_ += piece;
    bytes.remove_prefix(piece.size());
    if (buffer_.size() == kChunkBytes) RB_RETURN_IF_ERROR(Flush());
  }
  return absl::OkStatus();
}

absl::Status NewContent::Flush() {
  if (buffer_.empty()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(written_, store_.AddChunk(written_, buffer_));
  buffer_.clear();
  return absl::OkStatus();
}

}  // namespace rankbound::server
