#ifndef RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_
#define RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/content_store.h"
#include "server/store/errors.h"

namespace rankbound::server {

struct ResourceChange {
  enum class Kind {
    kCreate,  // ALREADY_EXISTS if the name or the request id is taken.
    kUpdate,  // Replaces the body alone. NOT_FOUND if the resource is gone.
    kPut,     // Creates the resource or replaces its body.
    kRemove,  // For a resource with no content. NOT_FOUND if it is gone.
  };

  Kind kind;
  std::string name;  // "collection/id"
  std::string body;
  std::string request_id;
  NewContent* content = nullptr;
};

// Named resources, each a small body and perhaps a large content. Each virtual method is one
// transaction, and one that writes returns once it is on disk. Thread-safe.
class ResourceStore {
 public:
  using ChunkVisitor = absl::FunctionRef<absl::Status(std::string_view)>;
  // Takes one body at a time, since a thousand models have 50 MB. It must not call the store.
  using BodyVisitor = absl::FunctionRef<absl::Status(const std::string&)>;
  // Takes the stored body, if there is one, and returns the new one.
  using Reviser = absl::FunctionRef<std::string(const std::optional<std::string>&)>;

  explicit ResourceStore(ContentStore& contents) : contents_(contents) {}
  virtual ~ResourceStore() = default;

  NewContent StartContent() { return NewContent(contents_); }
  // NOT_FOUND also if the resource is deleted on the way. A content that has no checksums is first
  // compared with `digest`, if that is given.
  absl::Status ReadContent(std::string_view name, ChunkVisitor visit, std::string_view digest = "");

  // Applies all the changes or none.
  absl::Status Commit(const std::vector<ResourceChange>& changes);
  absl::Status Delete(std::string_view name);
  // Creates the resource or replaces its body, and lets no writer in between the read and the
  // write. `revise` must not call the store.
  virtual absl::Status Revise(std::string_view name, Reviser revise) = 0;

  virtual absl::StatusOr<std::string> Get(std::string_view name) = 0;
  virtual absl::StatusOr<std::optional<std::string>> FindByRequestId(
      std::string_view collection, std::string_view request_id) = 0;
  // Bodies in order of name, byte by byte.
  virtual absl::Status List(std::string_view collection, std::string_view after_name, int64_t limit,
                            BodyVisitor visit) = 0;
  // Of every collection, in order.
  virtual absl::StatusOr<std::vector<std::string>> Names() = 0;
  // The bodies of those that were created last, in any order, less the damaged ones.
  virtual absl::Status Newest(std::string_view collection, int64_t limit, BodyVisitor visit) = 0;

 private:
  absl::Status VisitChunks(std::string_view name, const Content& content, ChunkVisitor visit);

  // Every change's content has been written whole.
  virtual absl::Status Apply(const std::vector<ResourceChange>& changes) = 0;
  // Removes the resource alone, and returns the content that it pointed to.
  virtual absl::StatusOr<Content> Erase(std::string_view name) = 0;
  virtual absl::StatusOr<Content> ContentOf(std::string_view name) = 0;

  ContentStore& contents_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_RESOURCE_STORE_H_
