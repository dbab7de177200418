#include "server/store/sqlite/content_tables.h"

#include <vector>

#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<Content> ContentTables::AddChunk(Content content, std::string_view bytes) {
  RB_RETURN_IF_ERROR(database_.Write(
      [&](Connection& connection) {
        if (content.id == 0) {
          RB_ASSIGN_OR_RETURN(content.id, connection.QueryInteger(
                                              "INSERT INTO contents DEFAULT VALUES RETURNING id"));
        }
        return connection.Run("INSERT INTO chunks VALUES (?, ?, ?)",
                              {content.id, content.chunk_count++, Bytes{bytes}});
      },
      Database::Durability::kDeferred));
  return content;
}

absl::StatusOr<std::optional<std::string>> ContentTables::Chunk(int64_t id, int64_t position) {
  return database_.ReadCell("SELECT bytes FROM chunks WHERE content = ? AND position = ?",
                            {id, position});
}

absl::Status ContentTables::Remove(int64_t id) {
  for (bool more = true; more;) {
    RB_RETURN_IF_ERROR(database_.Write(
        [&](Connection& connection) {
          RB_RETURN_IF_ERROR(connection.Run(
              "DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks WHERE content = ? "
              "ORDER BY position DESC LIMIT 4)",
              {id}));
          more = connection.ChangedRows() > 0;
          if (!more) RB_RETURN_IF_ERROR(connection.Run("DELETE FROM contents WHERE id = ?", {id}));
          return connection.RunScript("PRAGMA incremental_vacuum(2048)");
        },
        Database::Durability::kDeferred));
  }
  return absl::OkStatus();
}

absl::Status ContentTables::RemoveAbandoned() {
  std::vector<int64_t> orphans;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    return connection.Query("SELECT id FROM contents EXCEPT SELECT content FROM resources", {},
                            [&](const SqlRow& row) {
                              orphans.push_back(row.Integer(0));
                              return absl::OkStatus();
                            });
  }));
  for (const int64_t id : orphans) RB_RETURN_IF_ERROR(Remove(id));
  return absl::OkStatus();
}

}  // namespace rankbound::server
