#ifndef RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_
#define RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/store/content.h"
#include "server/store/database.h"

namespace rankbound::server {

struct ResourceChange {
  enum class Kind {
    kCreate,  // ALREADY_EXISTS if the name or the request id is taken.
    kUpdate,  // Replaces the body alone. NOT_FOUND if the resource is gone.
    kPut,     // Creates the resource or replaces its body.
  };

  Kind kind;
  std::string name;  // "collection/id"
  std::string body;
  std::string request_id;
  NewContent* content = nullptr;
};

// Named resources, each a small body and perhaps a large content. Every method but the reading
// and removal of content is one transaction. Thread-safe.
class ResourceStore {
 public:
  using ChunkVisitor = absl::FunctionRef<absl::Status(std::string_view)>;

  explicit ResourceStore(Database& database) : database_(database) {}

  NewContent StartContent() { return NewContent(database_); }

  // Applies all the changes or none, and returns once they are on disk.
  absl::Status Commit(const std::vector<ResourceChange>& changes);
  absl::Status Delete(std::string_view name);

  absl::StatusOr<std::string> Get(std::string_view name);
  absl::StatusOr<std::optional<std::string>> FindByRequestId(std::string_view collection,
                                                             std::string_view request_id);
  // Bodies in order of name.
  absl::StatusOr<std::vector<std::string>> List(std::string_view collection,
                                                std::string_view after_name, int64_t limit);
  // The bodies of those that were created last.
  absl::StatusOr<std::vector<std::string>> Newest(std::string_view collection, int64_t limit);
  // NOT_FOUND also if the resource is deleted on the way.
  absl::Status ReadContent(std::string_view name, ChunkVisitor visit);

 private:
  Database& database_;
};

absl::Status NoSuchResource(std::string_view name);
absl::Status ResourceExists(std::string_view name);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_
