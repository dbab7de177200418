#ifndef RANKBOUND_SERVER_STORE_CONTENT_STORE_H_
#define RANKBOUND_SERVER_STORE_CONTENT_STORE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace rankbound::server {

// Asked between the short transactions of a long removal. What is left is removed by a later call.
using GoOn = absl::FunctionRef<bool()>;

inline bool ToTheEnd() { return true; }

// The large bytes of a resource, as a row of chunks.
struct Content {
  int64_t id = 0;  // 0 while there is no chunk.
  int64_t chunk_count = 0;
  bool has_checksums = true;  // Not if a database before version 3 took it in.
};

// Chunks, which no caller sees until a resource points to them. Thread-safe.
class ContentStore {
 public:
  virtual ~ContentStore() = default;

  // One transaction, which need not reach the disk before the commit that publishes the content.
  // Returns the content with its new chunk.
  virtual absl::StatusOr<Content> AddChunk(Content content, std::string_view bytes) = 0;
  // One transaction. Gives nothing once the content has been removed.
  virtual absl::StatusOr<std::optional<std::string>> Chunk(int64_t id, int64_t position) = 0;

  // Removes a content, unless it is published, in transactions too short to hold up a writer.
  virtual absl::Status Remove(int64_t id) = 0;
  // Removes what unfinished deletions, and the uploads of processes that are gone, left behind.
  virtual absl::Status RemoveAbandoned(GoOn go_on) = 0;
};

// A content on its way in, written one chunk a transaction so that other writers get their turn.
// Invisible until ResourceStore::Commit publishes it; if that never happens, it is removed.
// Not thread-safe.
class NewContent {
 public:
  explicit NewContent(ContentStore& store) : store_(store) {}
  NewContent(const NewContent&) = delete;
  NewContent& operator=(const NewContent&) = delete;
  ~NewContent();

  absl::Status Append(std::string_view bytes);

  // The chunks that have been written so far.
  Content written() const { return written_; }

 private:
  friend class ResourceStore;

  absl::Status Flush();

  ContentStore& store_;
  std::string buffer_;
  Content written_;
  bool published_ = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_CONTENT_STORE_H_
