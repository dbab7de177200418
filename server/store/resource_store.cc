#include "server/store/resource_store.h"

#include "core/base/status.h"

namespace rankbound::server {

absl::Status ResourceStore::ReadContent(std::string_view name, ChunkVisitor visit) {
  RB_ASSIGN_OR_RETURN(const Content content, ContentOf(name));
  // A transaction a chunk, so that a slow visitor holds none open.
  for (int64_t position = 0; position < content.chunk_count; ++position) {
    RB_ASSIGN_OR_RETURN(const auto chunk, contents_.Chunk(content.id, position));
    if (!chunk.has_value()) return NoSuchResource(name);
    RB_RETURN_IF_ERROR(visit(*chunk));
  }
  return absl::OkStatus();
}

absl::Status ResourceStore::Commit(const std::vector<ResourceChange>& changes) {
  for (const ResourceChange& change : changes) {
    if (change.content != nullptr) RB_RETURN_IF_ERROR(change.content->Flush());
  }
  RB_RETURN_IF_ERROR(Apply(changes));
  for (const ResourceChange& change : changes) {
    if (change.content != nullptr) change.content->published_ = true;
  }
  return absl::OkStatus();
}

absl::Status ResourceStore::Delete(std::string_view name) {
  RB_ASSIGN_OR_RETURN(const Content content, Erase(name));
  // The resource is gone either way; the next start removes what is left of its content.
  if (content.id != 0) contents_.Remove(content.id).IgnoreError();
  return absl::OkStatus();
}

}  // namespace rankbound::server
