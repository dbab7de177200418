#include "server/store/resource_store.h"

#include "core/base/status.h"

namespace rankbound::server {
namespace {

absl::Status ApplyChange(Connection& connection, const ResourceChange& change, int64_t content,
                         int64_t chunk_count) {
  using Kind = ResourceChange::Kind;
  if (change.kind != Kind::kCreate) {
    RB_RETURN_IF_ERROR(connection.Run("UPDATE resources SET body = ? WHERE name = ?",
                                      {Bytes{change.body}, change.name}));
    if (connection.ChangedRows() == 1) return absl::OkStatus();
    if (change.kind == Kind::kUpdate) return NoSuchResource(change.name);
  }
  const std::string collection = change.name.substr(0, change.name.find('/'));
  RB_RETURN_IF_ERROR(connection.Run(
      "INSERT INTO resources VALUES (?, ?, nullif(?, ''), ?, nullif(?, 0), ?) "
      "ON CONFLICT DO NOTHING",
      {change.name, collection, change.request_id, Bytes{change.body}, content, chunk_count}));
  if (connection.ChangedRows() == 1) return absl::OkStatus();
  return ResourceExists(change.name);
}

}  // namespace

absl::Status NoSuchResource(std::string_view name) {
  return Error(absl::StatusCode::kNotFound, "{} does not exist", Quoted(name));
}

absl::Status ResourceExists(std::string_view name) {
  return Error(absl::StatusCode::kAlreadyExists,
               "{} already exists; choose another id, or delete it first", Quoted(name));
}

absl::Status ResourceStore::Commit(const std::vector<ResourceChange>& changes) {
  for (const ResourceChange& change : changes) {
    if (change.content != nullptr) RB_RETURN_IF_ERROR(change.content->Flush());
  }
  RB_RETURN_IF_ERROR(database_.Write([&](Connection& connection) {
    for (const ResourceChange& change : changes) {
      const NewContent* content = change.content;
      RB_RETURN_IF_ERROR(ApplyChange(connection, change, content ? content->id_ : 0,
                                     content ? content->chunk_count_ : 0));
    }
    return absl::OkStatus();
  }));
  for (const ResourceChange& change : changes) {
    if (change.content != nullptr) change.content->id_ = 0;
  }
  return absl::OkStatus();
}

absl::Status ResourceStore::Delete(std::string_view name) {
  int64_t content = 0;
  RB_RETURN_IF_ERROR(database_.Write([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(
        content,
        connection.QueryInteger("DELETE FROM resources WHERE name = ? RETURNING content", {name}));
    return connection.ChangedRows() == 1 ? absl::OkStatus() : NoSuchResource(name);
  }));
  // The resource is gone either way; the next start removes what is left of its content.
  if (content != 0) RemoveContent(database_, content).IgnoreError();
  return absl::OkStatus();
}

absl::StatusOr<std::string> ResourceStore::Get(std::string_view name) {
  RB_ASSIGN_OR_RETURN(auto bodies,
                      database_.ReadColumn("SELECT body FROM resources WHERE name = ?", {name}));
  if (bodies.empty()) return NoSuchResource(name);
  return std::move(bodies.front());
}

absl::StatusOr<std::optional<std::string>> ResourceStore::FindByRequestId(
    std::string_view collection, std::string_view request_id) {
  RB_ASSIGN_OR_RETURN(
      auto bodies,
      database_.ReadColumn("SELECT body FROM resources WHERE collection = ? AND request_id = ?",
                           {collection, request_id}));
  if (bodies.empty()) return std::nullopt;
  return std::move(bodies.front());
}

absl::StatusOr<std::vector<std::string>> ResourceStore::List(std::string_view collection,
                                                             std::string_view after_name,
                                                             int64_t limit) {
  return database_.ReadColumn(
      "SELECT body FROM resources WHERE collection = ? AND name > ? ORDER BY name LIMIT ?",
      {collection, after_name, limit});
}

absl::StatusOr<std::vector<std::string>> ResourceStore::Newest(std::string_view collection,
                                                               int64_t limit) {
  return database_.ReadColumn(
      "SELECT body FROM resources WHERE rowid IN (SELECT rowid FROM resources WHERE collection = ? "
      "ORDER BY rowid DESC LIMIT ?)",
      {collection, limit});
}

absl::Status ResourceStore::ReadContent(std::string_view name, ChunkVisitor visit) {
  int64_t content = 0;
  int64_t chunk_count = -1;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    return connection.Query("SELECT content, chunk_count FROM resources WHERE name = ?", {name},
                            [&](const SqlRow& row) {
                              content = row.Integer(0);
                              chunk_count = row.Integer(1);
                              return absl::OkStatus();
                            });
  }));
  if (chunk_count < 0) return NoSuchResource(name);
  // A transaction held across a slow visitor would keep the log from being folded in.
  for (int64_t position = 0; position < chunk_count; ++position) {
    RB_ASSIGN_OR_RETURN(
        const auto chunk,
        database_.ReadColumn("SELECT bytes FROM chunks WHERE content = ? AND position = ?",
                             {content, position}));
    if (chunk.empty()) return NoSuchResource(name);
    RB_RETURN_IF_ERROR(visit(chunk.front()));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
