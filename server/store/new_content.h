#ifndef RANKBOUND_SERVER_STORE_NEW_CONTENT_H_
#define RANKBOUND_SERVER_STORE_NEW_CONTENT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/store/content_store.h"

namespace rankbound::server {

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

#endif  // RANKBOUND_SERVER_STORE_NEW_CONTENT_H_
