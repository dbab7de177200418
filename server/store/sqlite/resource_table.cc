#include "server/store/sqlite/resource_table.h"

#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr char kSelectBody[] = "SELECT body FROM resources WHERE name = ?";

absl::Status ApplyChange(Connection& connection, const ResourceChange& change) {
  using Kind = ResourceChange::Kind;
  if (change.kind != Kind::kCreate) {
    RB_RETURN_IF_ERROR(connection.Run("UPDATE resources SET body = ? WHERE name = ?",
                                      {Bytes{change.body}, change.name}));
    if (connection.ChangedRows() == 1) return absl::OkStatus();
    if (change.kind == Kind::kUpdate) return NoSuchResource(change.name);
  }
  const Content content = change.content == nullptr ? Content() : change.content->written();
  const std::string collection = change.name.substr(0, change.name.find('/'));
  RB_RETURN_IF_ERROR(
      connection.Run("INSERT INTO resources VALUES (?, ?, nullif(?, ''), ?, nullif(?, 0), ?) "
                     "ON CONFLICT DO NOTHING",
                     {change.name, collection, change.request_id, Bytes{change.body}, content.id,
                      content.chunk_count}));
  if (connection.ChangedRows() == 1) return absl::OkStatus();
  return ResourceExists(change.name);
}

absl::StatusOr<Content> SelectContent(Connection& connection, std::string_view name) {
  std::optional<Content> content;
  RB_RETURN_IF_ERROR(connection.Query(
      "SELECT content, chunk_count FROM resources WHERE name = ?", {name}, [&](const SqlRow& row) {
        content = {.id = row.Integer(0), .chunk_count = row.Integer(1)};
        return absl::OkStatus();
      }));
  if (!content.has_value()) return NoSuchResource(name);
  return *content;
}

}  // namespace

absl::Status ResourceTable::Revise(std::string_view name, Reviser revise) {
  return database_.Write([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(const auto body, connection.QueryCell(kSelectBody, {name}));
    return ApplyChange(connection, {ResourceChange::Kind::kPut, std::string(name), revise(body)});
  });
}

absl::StatusOr<std::string> ResourceTable::Get(std::string_view name) {
  RB_ASSIGN_OR_RETURN(auto body, database_.ReadCell(kSelectBody, {name}));
  if (!body.has_value()) return NoSuchResource(name);
  return *std::move(body);
}

absl::StatusOr<std::optional<std::string>> ResourceTable::FindByRequestId(
    std::string_view collection, std::string_view request_id) {
  return database_.ReadCell("SELECT body FROM resources WHERE collection = ? AND request_id = ?",
                            {collection, request_id});
}

absl::StatusOr<std::vector<std::string>> ResourceTable::List(std::string_view collection,
                                                             std::string_view after_name,
                                                             int64_t limit) {
  return database_.ReadColumn(
      "SELECT body FROM resources WHERE collection = ? AND name > ? ORDER BY name LIMIT ?",
      {collection, after_name, limit});
}

absl::StatusOr<std::vector<std::string>> ResourceTable::Newest(std::string_view collection,
                                                               int64_t limit) {
  return database_.ReadColumn(
      "SELECT body FROM resources WHERE rowid IN (SELECT rowid FROM resources WHERE collection = ? "
      "ORDER BY rowid DESC LIMIT ?)",
      {collection, limit});
}

absl::Status ResourceTable::Apply(const std::vector<ResourceChange>& changes) {
  return database_.Write([&](Connection& connection) {
    for (const ResourceChange& change : changes)
      RB_RETURN_IF_ERROR(ApplyChange(connection, change));
    return absl::OkStatus();
  });
}

absl::StatusOr<Content> ResourceTable::Erase(std::string_view name) {
  Content content;
  RB_RETURN_IF_ERROR(database_.Write([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(content, SelectContent(connection, name));
    return connection.Run("DELETE FROM resources WHERE name = ?", {name});
  }));
  return content;
}

absl::StatusOr<Content> ResourceTable::ContentOf(std::string_view name) {
  Content content;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(content, SelectContent(connection, name));
    return absl::OkStatus();
  }));
  return content;
}

}  // namespace rankbound::server
