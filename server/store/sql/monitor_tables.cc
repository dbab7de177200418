#include "server/store/sql/monitor_tables.h"

#include <utility>
#include <vector>

#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sql/connection.h"

namespace rankbound::server {
namespace {

// The database's own word for damage does not name the monitor.
absl::Status NamingMonitor(std::string_view name, absl::Status status) {
  return absl::IsDataLoss(status) ? DamagedMonitor(name) : std::move(status);
}

// For a row whose first column is its bytes, and whose second is its checksum.
absl::Status CheckRow(const SqlRow& row, Connection::Values summed) {
  return row.Integer(1) == Checksum(summed) ? absl::OkStatus() : absl::DataLossError("");
}

absl::StatusOr<std::map<std::string, MonitorVersion>> SelectVersions(Database& database,
                                                                     const char* sql,
                                                                     Connection::Values values) {
  std::map<std::string, MonitorVersion> versions;
  RB_RETURN_IF_ERROR(database.Read([&](Connection& connection) {
    return connection.Query(sql, values, [&](const SqlRow& row) {
      versions[std::string(row.String(0))] = {row.Integer(1) ^ connection.epoch(), row.Integer(2)};
      return absl::OkStatus();
    });
  }));
  return versions;
}

absl::Status SelectPages(Database& database, const char* sql, std::string_view name, int64_t window,
                         int64_t last_revision, MonitorStore::BytesVisitor visit) {
  return NamingMonitor(
      name, database.Query(sql, {name, window, last_revision}, [&](const SqlRow& row) {
        RB_RETURN_IF_ERROR(CheckRow(row, {name, window, row.Integer(2), row.String(0)}));
        return visit(row.String(0));
      }));
}

absl::Status LoadState(Connection& connection, std::string_view name, StoredMonitor& monitor) {
  bool exists = false;
  RB_RETURN_IF_ERROR(connection.Query(
      R"(SELECT state, checksum, lineage, revision, (SELECT min("window") FROM monitor_windows WHERE monitor = ?1))"
      " FROM monitors WHERE name = ?1 AND " RB_MONITOR_IS_NOT_DELETED,
      {name}, [&](const SqlRow& row) {
        exists = true;
        monitor = {{row.Integer(2) ^ connection.epoch(), row.Integer(3)},
                   std::string(row.String(0)),
                   row.IsNull(4) ? INT64_MAX : row.Integer(4)};
        return CheckRow(row, {name, monitor.version.revision, monitor.state});
      }));
  return exists ? absl::OkStatus() : NoSuchResource(name);
}

}  // namespace

absl::StatusOr<int64_t> IdOfRun(Connection& connection, std::string_view name, int64_t number) {
  return connection.QueryInteger("SELECT id FROM id_runs WHERE monitor = ?1 AND number = ?2",
                                 {name, number});
}

absl::StatusOr<std::map<std::string, MonitorVersion>> MonitorTables::Versions() {
  return SelectVersions(
      database_, "SELECT name, lineage, revision FROM monitors WHERE " RB_MONITOR_IS_NOT_DELETED,
      {});
}

absl::StatusOr<MonitorVersion> MonitorTables::VersionOf(std::string_view name) {
  RB_ASSIGN_OR_RETURN(const auto versions,
                      SelectVersions(database_,
                                     "SELECT name, lineage, revision FROM monitors WHERE name = ?1 "
                                     "AND " RB_MONITOR_IS_NOT_DELETED,
                                     {name}));
  if (versions.empty()) return NoSuchResource(name);
  return versions.begin()->second;
}

absl::StatusOr<StoredMonitor> MonitorTables::Load(std::string_view name, int64_t since,
                                                  Work& work) {
  StoredMonitor monitor;
  const auto take_window = [&](const SqlRow& row) {
    RB_RETURN_IF_ERROR(work.Reserve(std::ssize(row.String(0)), name));
    return CheckRow(row, {name, row.Integer(2), monitor.windows.emplace_back(row.String(0))});
  };
  const auto take_filter = [&](const SqlRow& row) {
    RB_RETURN_IF_ERROR(work.Reserve(std::ssize(row.String(0)), name));
    return CheckRow(row, {name, row.Integer(2), monitor.filters[row.Integer(2)] = row.String(0)});
  };
  RB_RETURN_IF_ERROR(NamingMonitor(name, database_.Read([&](Connection& connection) {
    RB_RETURN_IF_ERROR(LoadState(connection, name, monitor));
    RB_RETURN_IF_ERROR(connection.Query(
        R"(SELECT body, checksum, "window" FROM monitor_windows WHERE monitor = ?1)"
        R"( AND revision > ?2 ORDER BY "window")",
        {name, since}, take_window));
    return connection.Query(
        "SELECT filter, checksum, number FROM id_runs WHERE monitor = ?1 AND number > ?2",
        {name, since}, take_filter);
  })));
  return monitor;
}

absl::Status MonitorTables::VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                                       BytesVisitor visit) {
  return SelectPages(
      database_,
      R"(SELECT bytes, checksum, revision FROM window_pages WHERE monitor = ?1 AND "window" = ?2)"
      " AND revision <= ?3 ORDER BY revision DESC, rowid DESC",
      name, window, last_revision, visit);
}

absl::Status MonitorTables::VisitSmallPages(std::string_view name, int64_t window,
                                            int64_t last_revision, BytesVisitor visit) {
  return SelectPages(
      database_,
      R"(SELECT bytes, checksum, revision FROM window_pages WHERE monitor = ?1 AND "window" = ?2)"
      " AND revision <= ?3 AND revision > coalesce((SELECT revision FROM window_pages"
      R"( WHERE monitor = ?1 AND "window" = ?2 AND revision <= ?3 AND length(bytes) >= 8000)"
      " ORDER BY revision DESC LIMIT 1), -1) ORDER BY revision DESC, rowid DESC LIMIT 4000",
      name, window, last_revision, visit);
}

absl::Status MonitorTables::VisitBlocks(std::string_view name, int64_t run,
                                        std::span<const int64_t> blocks, BytesVisitor visit) {
  return NamingMonitor(name, database_.Read([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(const int64_t run_id, IdOfRun(connection, name, run));
    if (run_id == 0) return ChangedMeanwhile(name);
    std::vector<int64_t> ids(blocks.begin(), blocks.end());
    for (int64_t& id : ids) id += FirstBlockOfRun(run_id);
    auto next = ids.begin();
    RB_RETURN_IF_ERROR(connection.QueryEach(
        "SELECT bytes, checksum FROM id_blocks WHERE id = ?1", ids, [&](const SqlRow& row) {
          RB_RETURN_IF_ERROR(CheckRow(row, {*next++, row.String(0)}));
          return visit(row.String(0));
        }));
    return next == ids.end() ? absl::OkStatus() : DamagedMonitor(name);
  }));
}

absl::StatusOr<std::optional<std::string>> MonitorTables::Mark(std::string_view name,
                                                               std::string_view key) {
  std::optional<std::string> body;
  RB_RETURN_IF_ERROR(NamingMonitor(
      name,
      database_.Query("SELECT body, checksum FROM batch_marks WHERE monitor = ?1 AND mark = ?2",
                      {name, key}, [&](const SqlRow& row) {
                        return CheckRow(row, {name, key, body.emplace(row.String(0))});
                      })));
  return body;
}

absl::Status MonitorTables::CheckMarks(std::string_view name) {
  return NamingMonitor(
      name, database_.Query("SELECT body, checksum, mark FROM batch_marks WHERE monitor = ?1",
                            {name}, [&](const SqlRow& row) {
                              return CheckRow(row, {name, row.String(2), row.String(0)});
                            }));
}

absl::StatusOr<FirstFormatRecords> MonitorTables::LoadFirstFormat(std::string_view name) {
  FirstFormatRecords records;
  RB_RETURN_IF_ERROR(NamingMonitor(name, database_.Read([&](Connection& connection) {
    RB_RETURN_IF_ERROR(
        connection.Query("SELECT body FROM readings WHERE monitor = ?1 ORDER BY window_start",
                         {name}, [&](const SqlRow& row) {
                           records.readings.emplace_back(row.String(0));
                           return absl::OkStatus();
                         }));
    return connection.Query(
        "SELECT part, bytes FROM monitor_pages WHERE monitor = ?1 ORDER BY page, part", {name},
        [&](const SqlRow& row) {
          if (row.Integer(0) == 0 || records.pages.empty()) {
            records.pages.push_back({.receipt = std::string(row.String(1))});
          } else {
            records.pages.back().rows += row.String(1);
          }
          return absl::OkStatus();
        });
  })));
  return records;
}

}  // namespace rankbound::server
