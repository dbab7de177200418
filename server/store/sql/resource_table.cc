#include "server/store/sql/resource_table.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sql/connection.h"
#include "server/store/sql/content_tables.h"

namespace rankbound::server {
namespace {

#define RB_SELECT_RESOURCE "SELECT name, body, content, chunk_count, checksum FROM resources "

struct ResourceRecord {
  int64_t Sum() const { return Checksum({name, body, content.id, content.chunk_count}); }

  std::string name;
  std::string body;
  Content content;
};

absl::StatusOr<ResourceRecord> ResourceIn(const SqlRow& row) {
  ResourceRecord record = {
      std::string(row.String(0)), std::string(row.String(1)), {row.Integer(2), row.Integer(3)}};
  if (record.Sum() == row.Integer(4)) return record;
  return Damaged("the stored record of " + Quoted(record.name));
}

absl::StatusOr<ResourceRecord> SelectResource(Connection& connection, std::string_view name) {
  absl::StatusOr<ResourceRecord> record = NoSuchResource(name);
  RB_RETURN_IF_ERROR(
      connection.Query(RB_SELECT_RESOURCE "WHERE name = ?1", {name}, [&](const SqlRow& row) {
        record = ResourceIn(row);
        return absl::OkStatus();
      }));
  return record;
}

auto BodiesInto(std::vector<std::string>& bodies) {
  return [&bodies](const SqlRow& row) {
    RB_ASSIGN_OR_RETURN(ResourceRecord record, ResourceIn(row));
    bodies.push_back(std::move(record.body));
    return absl::OkStatus();
  };
}

// Keeps other writers from the resource until the transaction ends. False if there is none.
absl::StatusOr<bool> LockResource(Connection& connection, std::string_view name) {
  RB_ASSIGN_OR_RETURN(
      const int64_t rows,
      connection.Change("UPDATE resources SET checksum = checksum WHERE name = ?1", {name}));
  return rows == 1;
}

absl::Status InsertResource(Connection& connection, const ResourceRecord& record,
                            std::string_view request_id) {
  const std::string_view name = record.name;
  RB_ASSIGN_OR_RETURN(
      const int64_t rows,
      connection.Change("INSERT INTO resources (name, collection, request_id, body, content, "
                        "chunk_count, checksum) "
                        "VALUES (?1, ?2, ?3, ?4, nullif(?5, 0), ?6, ?7) ON CONFLICT DO NOTHING",
                        {name, name.substr(0, name.find('/')),
                         request_id.empty() ? SqlValue(nullptr) : request_id, Bytes{record.body},
                         record.content.id, record.content.chunk_count, record.Sum()}));
  if (rows == 0) return ResourceExists(name);
  return record.content.id == 0 ? absl::OkStatus()
                                : ContentTables::Publish(connection, record.content);
}

// Replaces the body if the resource exists, and otherwise creates it if `may_create`.
absl::Status ReviseResource(Connection& connection, std::string_view name, bool may_create,
                            ResourceStore::Reviser revise) {
  while (true) {
    RB_ASSIGN_OR_RETURN(const bool exists, LockResource(connection, name));
    if (exists) break;
    if (!may_create) return NoSuchResource(name);
    const absl::Status status =
        InsertResource(connection, {std::string(name), revise(std::nullopt)}, "");
    if (!absl::IsAlreadyExists(status)) return status;
  }
  RB_ASSIGN_OR_RETURN(ResourceRecord record, SelectResource(connection, name));
  record.body = revise(record.body);
  return connection.Run("UPDATE resources SET body = ?2, checksum = ?3 WHERE name = ?1",
                        {name, Bytes{record.body}, record.Sum()});
}

absl::Status DeleteResource(Connection& connection, std::string_view name) {
  RB_ASSIGN_OR_RETURN(const int64_t rows,
                      connection.Change("DELETE FROM resources WHERE name = ?1", {name}));
  return rows == 1 ? absl::OkStatus() : NoSuchResource(name);
}

absl::Status ApplyChange(Connection& connection, const ResourceChange& change) {
  using enum ResourceChange::Kind;
  if (change.kind == kRemove) return DeleteResource(connection, change.name);
  if (change.kind != kCreate) {
    return ReviseResource(connection, change.name, change.kind == kPut,
                          [&](const auto&) { return change.body; });
  }
  const Content content = change.content == nullptr ? Content() : change.content->written();
  return InsertResource(connection, {change.name, change.body, content}, change.request_id);
}

}  // namespace

absl::Status ResourceTable::Revise(std::string_view name, Reviser revise) {
  return database_.Write([&](Connection& connection) {
    return ReviseResource(connection, name, /*may_create=*/true, revise);
  });
}

absl::StatusOr<std::string> ResourceTable::Get(std::string_view name) {
  std::vector<std::string> bodies;
  RB_RETURN_IF_ERROR(
      database_.Query(RB_SELECT_RESOURCE "WHERE name = ?1", {name}, BodiesInto(bodies)));
  if (bodies.empty()) return NoSuchResource(name);
  return std::move(bodies[0]);
}

absl::StatusOr<std::optional<std::string>> ResourceTable::FindByRequestId(
    std::string_view collection, std::string_view request_id) {
  std::vector<std::string> bodies;
  RB_RETURN_IF_ERROR(database_.Query(RB_SELECT_RESOURCE "WHERE collection = ?1 AND request_id = ?2",
                                     {collection, request_id}, BodiesInto(bodies)));
  if (bodies.empty()) return std::nullopt;
  return std::move(bodies[0]);
}

absl::Status ResourceTable::List(std::string_view collection, std::string_view after_name,
                                 int64_t limit, BodyVisitor visit) {
  return database_.Query(RB_SELECT_RESOURCE
                         "WHERE collection = ?1 AND name > ?2 ORDER BY name LIMIT ?3",
                         {collection, after_name, limit}, [&](const SqlRow& row) {
                           RB_ASSIGN_OR_RETURN(const ResourceRecord record, ResourceIn(row));
                           return visit(record.body);
                         });
}

absl::StatusOr<std::vector<std::string>> ResourceTable::Names() {
  std::vector<std::string> names;
  RB_RETURN_IF_ERROR(
      database_.Query("SELECT name FROM resources ORDER BY name", {}, [&](const SqlRow& row) {
        names.emplace_back(row.String(0));
        return absl::OkStatus();
      }));
  return names;
}

absl::Status ResourceTable::Newest(std::string_view collection, int64_t limit, BodyVisitor visit) {
  return database_.Query(RB_SELECT_RESOURCE
                         "WHERE rowid IN (SELECT rowid FROM resources WHERE collection = ?1 "
                         "ORDER BY rowid DESC LIMIT ?2)",
                         {collection, limit}, [&](const SqlRow& row) {
                           const absl::StatusOr<ResourceRecord> record = ResourceIn(row);
                           return record.ok() ? visit(record->body) : absl::OkStatus();
                         });
}

absl::Status ResourceTable::Apply(const std::vector<ResourceChange>& changes) {
  return database_.Write([&](Connection& connection) {
    for (const ResourceChange& change : changes) {
      RB_RETURN_IF_ERROR(ApplyChange(connection, change));
    }
    return absl::OkStatus();
  });
}

// The checksum goes unread, so that a damaged resource can be deleted.
absl::StatusOr<Content> ResourceTable::Erase(std::string_view name) {
  Content content;
  const auto erase = [&](Connection& connection) {
    RB_RETURN_IF_ERROR(LockResource(connection, name).status());
    RB_ASSIGN_OR_RETURN(content.id, connection.QueryInteger(
                                        "SELECT content FROM resources WHERE name = ?1", {name}));
    RB_RETURN_IF_ERROR(DeleteResource(connection, name));
    return ContentTables::GiveUp(connection, content.id);
  };
  RB_RETURN_IF_ERROR(database_.Write(erase, Database::Writing::kDeleting));
  return content;
}

absl::StatusOr<Content> ResourceTable::ContentOf(std::string_view name) {
  Content content;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(const ResourceRecord record, SelectResource(connection, name));
    content = record.content;
    RB_ASSIGN_OR_RETURN(
        content.has_checksums,
        connection.QueryInteger("SELECT has_checksums FROM contents WHERE id = ?1", {content.id}));
    return absl::OkStatus();
  }));
  return content;
}

#undef RB_SELECT_RESOURCE

}  // namespace rankbound::server
