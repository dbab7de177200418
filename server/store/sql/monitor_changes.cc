#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sql/connection.h"
#include "server/store/sql/monitor_tables.h"

namespace rankbound::server {
namespace {

absl::Status PutMonitorState(Connection& connection, std::string_view name,
                             const MonitorChange& change) {
  const int64_t lineage = change.lineage ^ connection.epoch();
  if (change.revision == 1) {
    RB_RETURN_IF_ERROR(connection.Run(
        "INSERT INTO monitors VALUES (?1, '', 0, ?2, 0) ON CONFLICT DO NOTHING", {name, lineage}));
  }
  RB_ASSIGN_OR_RETURN(
      const int64_t rows,
      connection.Change("UPDATE monitors SET state = ?2, revision = ?3, checksum = ?5 "
                        "WHERE name = ?1 AND revision = ?3 - 1 AND lineage = ?4",
                        {name, Bytes{change.state}, change.revision, lineage,
                         Checksum({name, change.revision, change.state})}));
  return rows == 1 ? absl::OkStatus() : ChangedMeanwhile(name);
}

absl::Status DeleteBlocks(Connection& connection, int64_t run_id) {
  return connection.Run("DELETE FROM id_blocks WHERE id >= ?1 AND id < ?2",
                        {FirstBlockOfRun(run_id), FirstBlockOfRun(run_id + 1)});
}

absl::Status ReplaceRuns(Connection& connection, std::string_view name,
                         const MonitorChange& change) {
  // First, so that the new run can take the room of those that it replaces.
  for (const int64_t number : change.dropped_runs) {
    RB_ASSIGN_OR_RETURN(const int64_t id, IdOfRun(connection, name, number));
    RB_RETURN_IF_ERROR(DeleteBlocks(connection, id));
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM id_runs WHERE id = ?1", {id}));
  }
  if (!change.run.has_value()) return absl::OkStatus();
  const auto& [filter, blocks] = *change.run;
  RB_ASSIGN_OR_RETURN(const int64_t run_id,
                      connection.QueryInteger("INSERT INTO id_runs (monitor, number, filter, "
                                              "checksum) VALUES (?1, ?2, ?3, ?4) RETURNING id",
                                              {name, change.revision, Bytes{filter},
                                               Checksum({name, change.revision, filter})}));
  // A run that was lost to damage may have had this id.
  RB_RETURN_IF_ERROR(DeleteBlocks(connection, run_id));
  int64_t id = FirstBlockOfRun(run_id);
  for (const std::string& block : blocks) {
    RB_RETURN_IF_ERROR(connection.Run("INSERT INTO id_blocks VALUES (?1, ?2, ?3)",
                                      {id, Bytes{block}, Checksum({id, block})}));
    ++id;
  }
  return absl::OkStatus();
}

absl::Status PutPages(Connection& connection, std::string_view name, const MonitorChange& change) {
  const auto insert = [&](int64_t window, int64_t revision, const std::string& rows) {
    return connection.Run(
        "INSERT INTO window_pages VALUES (?1, ?2, ?3, ?4, ?5)",
        {name, window, revision, Bytes{rows}, Checksum({name, window, revision, rows})});
  };
  for (const auto& [window, revision, replaced, rows] : change.merged_pages) {
    RB_RETURN_IF_ERROR(
        connection.Run("DELETE FROM window_pages WHERE rowid IN (SELECT rowid FROM window_pages"
                       R"( WHERE monitor = ?1 AND "window" = ?2 AND revision <= ?3)"
                       " ORDER BY revision DESC, rowid DESC LIMIT ?4)",
                       {name, window, revision, replaced}));
    RB_RETURN_IF_ERROR(insert(window, revision, rows));
  }
  for (const auto& [window, rows] : change.pages) {
    RB_RETURN_IF_ERROR(insert(window, change.revision, rows));
  }
  return absl::OkStatus();
}

absl::Status PutWindowsAndMarks(Connection& connection, std::string_view name,
                                const MonitorChange& change) {
  for (const auto& [window, body] : change.windows) {
    RB_RETURN_IF_ERROR(connection.Run(
        R"(INSERT INTO monitor_windows VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (monitor, "window"))"
        " DO UPDATE SET body = ?3, revision = ?4, checksum = ?5",
        {name, window, Bytes{body}, change.revision, Checksum({name, window, body})}));
  }
  for (const auto& [key, time, body] : change.marks) {
    RB_RETURN_IF_ERROR(connection.Run(
        "INSERT INTO batch_marks VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (monitor, mark) "
        "DO UPDATE SET time = ?3, body = ?4, checksum = ?5",
        {name, key, time, Bytes{body}, Checksum({name, key, body})}));
  }
  return absl::OkStatus();
}

absl::Status DropWhatIsNotKept(Connection& connection, std::string_view name,
                               const MonitorChange& change) {
  if (change.drop_first_format) {
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitor_pages WHERE monitor = ?1", {name}));
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM readings WHERE monitor = ?1", {name}));
  }
  RB_RETURN_IF_ERROR(
      connection.Run(R"(DELETE FROM monitor_windows WHERE monitor = ?1 AND "window" < ?2)",
                     {name, change.keep_windows_from}));
  RB_RETURN_IF_ERROR(
      connection.Run(R"(DELETE FROM window_pages WHERE monitor = ?1 AND "window" < ?2)",
                     {name, change.keep_pages_from}));
  // The inner query makes SQLite use the index by age.
  return connection.Run(
      "DELETE FROM batch_marks WHERE monitor = ?1 AND mark IN "
      "(SELECT mark FROM batch_marks WHERE monitor = ?1 AND time < ?2)",
      {name, change.keep_marks_from});
}

}  // namespace

absl::Status MonitorTables::Commit(std::string_view name, const MonitorChange& change) {
  if (change.revision == 1) RB_RETURN_IF_ERROR(RemoveRowsOf(name, ToTheEnd));
  return database_.Write([&](Connection& connection) {
    RB_RETURN_IF_ERROR(PutMonitorState(connection, name, change));
    RB_RETURN_IF_ERROR(ReplaceRuns(connection, name, change));
    RB_RETURN_IF_ERROR(PutPages(connection, name, change));
    RB_RETURN_IF_ERROR(PutWindowsAndMarks(connection, name, change));
    return DropWhatIsNotKept(connection, name, change);
  });
}

}  // namespace rankbound::server
