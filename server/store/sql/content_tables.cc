#include "server/store/sql/content_tables.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sql/connection.h"

namespace rankbound::server {
namespace {

absl::Status UploadWasGivenUp() {
  return absl::UnavailableError(
      "this replica lost touch with the database during the upload, so it was not stored; send it "
      "again");
}

}  // namespace

absl::StatusOr<Content> ContentTables::AddChunk(Content content, std::string_view bytes) {
  int64_t id = content.id;
  const int64_t uploader = database_.leases().process();
  const auto add = [&](Connection& connection) {
    if (content.id == 0) {
      RB_ASSIGN_OR_RETURN(
          id, connection.QueryInteger(
                  "INSERT INTO contents (uploader, has_checksums) VALUES (?1, 1) RETURNING id",
                  {uploader}));
    }
    // The update keeps a removal from overtaking this chunk.
    RB_ASSIGN_OR_RETURN(
        const int64_t open,
        connection.Change("UPDATE contents SET uploader = ?2 WHERE id = ?1 AND uploader = ?2",
                          {id, uploader}));
    if (open == 0) return UploadWasGivenUp();
    return connection.Run(
        "INSERT INTO chunks VALUES (?1, ?2, ?3, ?4)",
        {id, content.chunk_count, Bytes{bytes}, Checksum({id, content.chunk_count, bytes})});
  };
  // A crash must not let the database give out the same id again.
  using enum Database::Writing;
  RB_RETURN_IF_ERROR(database_.Write(add, content.id == 0 ? kOnDisk : kDeferred));
  return Content{id, content.chunk_count + 1};
}

absl::StatusOr<std::optional<std::string>> ContentTables::Chunk(int64_t id, int64_t position) {
  std::optional<std::string> chunk;
  RB_RETURN_IF_ERROR(database_.Query(
      "SELECT bytes, checksum FROM chunks WHERE content = ?1 AND position = ?2", {id, position},
      [&](const SqlRow& row) {
        chunk = row.String(0);
        const bool is_sound = row.IsNull(1) || row.Integer(1) == Checksum({id, position, *chunk});
        return is_sound ? absl::OkStatus() : Damaged("a stored file");
      }));
  return chunk;
}

absl::Status ContentTables::Publish(Connection& connection, const Content& content) {
  RB_ASSIGN_OR_RETURN(
      const int64_t published,
      connection.Change("UPDATE contents SET uploader = 0 WHERE id = ?1 AND uploader > 0 AND "
                        "(SELECT count(*) FROM chunks WHERE content = ?1) = ?2",
                        {content.id, content.chunk_count}));
  return published == 1 ? absl::OkStatus() : UploadWasGivenUp();
}

absl::Status ContentTables::GiveUp(Connection& connection, int64_t id) {
  // A damaged record may point to another resource's content.
  return connection.Run(
      "UPDATE contents SET uploader = -1 WHERE id = ?1 AND NOT EXISTS "
      "(SELECT 1 FROM resources WHERE content = ?1)",
      {id});
}

absl::Status ContentTables::RemoveWhile(int64_t id, GoOn go_on) {
  bool more = true;
  const auto step = [&](Connection& connection) {
    // A commit whose answer was lost may have published it after all.
    RB_ASSIGN_OR_RETURN(
        int64_t rows,
        connection.Change("UPDATE contents SET uploader = -1 WHERE id = ?1 AND uploader != 0",
                          {id}));
    more = rows > 0;
    if (!more) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(
        rows, connection.Change(
                  "DELETE FROM chunks WHERE content = ?1 AND position IN "
                  "(SELECT position FROM chunks WHERE content = ?1 ORDER BY position DESC LIMIT 4)",
                  {id}));
    more = rows > 0;
    return more ? absl::OkStatus() : connection.Run("DELETE FROM contents WHERE id = ?1", {id});
  };
  while (more && go_on()) RB_RETURN_IF_ERROR(database_.Write(step, Database::Writing::kClearing));
  database_.EndClearing();
  return absl::OkStatus();
}

absl::Status ContentTables::RemoveAbandoned(GoOn go_on) {
  std::map<int64_t, int64_t> uploaders;
  RB_RETURN_IF_ERROR(database_.Query("SELECT id, uploader FROM contents WHERE uploader != 0", {},
                                     [&](const SqlRow& row) {
                                       uploaders[row.Integer(0)] = row.Integer(1);
                                       return absl::OkStatus();
                                     }));
  if (uploaders.empty()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const auto living, database_.leases().LivingProcesses());
  for (const auto& [id, uploader] : uploaders) {
    if (std::find(living.begin(), living.end(), uploader) != living.end()) continue;
    RB_RETURN_IF_ERROR(RemoveWhile(id, go_on));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
