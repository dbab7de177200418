#include "server/store/content.h"

#include <vector>

#include "core/base/status.h"

namespace rankbound::server {

NewContent::~NewContent() {
  // What cannot be removed now is removed at the next start.
  if (id_ != 0) RemoveContent(database_, id_).IgnoreError();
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
  int64_t id = id_;
  RB_RETURN_IF_ERROR(database_.Write(
      [&](Connection& connection) {
        if (id == 0) {
          RB_ASSIGN_OR_RETURN(
              id, connection.QueryInteger("INSERT INTO contents DEFAULT VALUES RETURNING id"));
        }
        return connection.Run("INSERT INTO chunks VALUES (?, ?, ?)",
                              {id, chunk_count_, Bytes{buffer_}});
      },
      Database::Durability::kDeferred));
  id_ = id;
  ++chunk_count_;
  buffer_.clear();
  return absl::OkStatus();
}

absl::Status RemoveContent(Database& database, int64_t id) {
  for (bool more = true; more;) {
    RB_RETURN_IF_ERROR(database.Write(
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

absl::Status RemoveOrphanedContents(Database& database) {
  std::vector<int64_t> orphans;
  RB_RETURN_IF_ERROR(database.Read([&](Connection& connection) {
    return connection.Query("SELECT id FROM contents EXCEPT SELECT content FROM resources", {},
                            [&](const SqlRow& row) {
                              orphans.push_back(row.Integer(0));
                              return absl::OkStatus();
                            });
  }));
  for (const int64_t id : orphans) RB_RETURN_IF_ERROR(RemoveContent(database, id));
  return absl::OkStatus();
}

}  // namespace rankbound::server
