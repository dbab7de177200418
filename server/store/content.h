#ifndef RANKBOUND_SERVER_STORE_CONTENT_H_
#define RANKBOUND_SERVER_STORE_CONTENT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/store/database.h"

namespace rankbound::server {

// The large bytes of a resource, written one chunk a transaction so that other writers get their
// turn. Invisible until ResourceStore::Commit publishes it; if that never happens, it is removed.
// Not thread-safe.
class NewContent {
 public:
  explicit NewContent(Database& database) : database_(database) {}
  NewContent(const NewContent&) = delete;
  NewContent& operator=(const NewContent&) = delete;
  ~NewContent();

  absl::Status Append(std::string_view bytes);

 private:
  friend class ResourceStore;

  absl::Status Flush();

  Database& database_;
  std::string buffer_;
  int64_t id_ = 0;  // 0 before the first chunk, and again once published.
  int64_t chunk_count_ = 0;
};

// Removes a content that no resource points to, in short transactions.
absl::Status RemoveContent(Database& database, int64_t id);

// Removes what a crash left behind. Call it before any upload starts.
absl::Status RemoveOrphanedContents(Database& database);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_CONTENT_H_
