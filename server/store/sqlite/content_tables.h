#ifndef RANKBOUND_SERVER_STORE_SQLITE_CONTENT_TABLES_H_
#define RANKBOUND_SERVER_STORE_SQLITE_CONTENT_TABLES_H_

#include "server/store/content_store.h"
#include "server/store/sqlite/database.h"

namespace rankbound::server {

// The tables `contents` and `chunks`.
class ContentTables final : public ContentStore {
 public:
  explicit ContentTables(Database& database) : database_(database) {}

  absl::StatusOr<Content> AddChunk(Content content, std::string_view bytes) override;
  absl::StatusOr<std::optional<std::string>> Chunk(int64_t id, int64_t position) override;
  absl::Status Remove(int64_t id) override;
  absl::Status RemoveAbandoned() override;

 private:
  Database& database_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_CONTENT_TABLES_H_
