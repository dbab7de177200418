#include "server/store/sqlite/monitor_tables.h"

#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr int64_t kBlocksARun = int64_t{1} << 24;

absl::Status ChangedMeanwhile(std::string_view name) {
  return Error(absl::StatusCode::kAborted, "{} was changed by another call; try again", name);
}

// 0 if there is no such run.
absl::StatusOr<int64_t> IdOfRun(Connection& connection, std::string_view name, int64_t number) {
  return connection.QueryInteger("SELECT id FROM id_runs WHERE monitor = ? AND number = ?",
                                 {name, number});
}

absl::Status PutMonitorState(Connection& connection, std::string_view name,
                             const MonitorChange& change) {
  if (change.revision == 1) {
    RB_RETURN_IF_ERROR(connection.Run("INSERT OR IGNORE INTO monitors VALUES (?, x'', 0)", {name}));
  }
  RB_RETURN_IF_ERROR(connection.Run(
      "UPDATE monitors SET state = ?2, revision = ?3 WHERE name = ?1 AND revision = ?3 - 1",
      {name, Bytes{change.state}, change.revision}));
  return connection.ChangedRows() == 1 ? absl::OkStatus() : ChangedMeanwhile(name);
}

absl::Status InsertRun(Connection& connection, std::string_view name, int64_t number,
                       const MonitorChange::IdRun& run) {
  RB_RETURN_IF_ERROR(connection.Run("INSERT INTO id_runs VALUES (NULL, ?, ?, ?)",
                                    {name, number, Bytes{run.filter}}));
  RB_ASSIGN_OR_RETURN(const int64_t id, IdOfRun(connection, name, number));
  int64_t block_id = id * kBlocksARun;
  for (const std::string& block : run.blocks) {
    RB_RETURN_IF_ERROR(
        connection.Run("INSERT INTO id_blocks VALUES (?, ?)", {block_id++, Bytes{block}}));
  }
  return absl::OkStatus();
}

absl::Status DropRun(Connection& connection, int64_t id) {
  RB_RETURN_IF_ERROR(connection.Run("DELETE FROM id_blocks WHERE id >= ? AND id < ?",
                                    {id * kBlocksARun, (id + 1) * kBlocksARun}));
  return connection.Run("DELETE FROM id_runs WHERE id = ?", {id});
}

absl::Status DropFirstFormat(Connection& connection, std::string_view name) {
  RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitor_pages WHERE monitor = ?", {name}));
  return connection.Run("DELETE FROM readings WHERE monitor = ?", {name});
}

absl::Status DropBefore(Connection& connection, std::string_view name, int64_t window, int64_t page,
                        int64_t mark) {
  RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitor_windows WHERE monitor = ? AND window < ?",
                                    {name, window}));
  RB_RETURN_IF_ERROR(
      connection.Run("DELETE FROM window_pages WHERE monitor = ? AND window < ?", {name, page}));
  return connection.Run(
      "DELETE FROM batch_marks INDEXED BY batch_marks_by_age WHERE monitor = ? AND time < ?",
      {name, mark});
}

absl::Status GatherColumn(Connection& connection, const char* sql, std::string_view name,
                          std::vector<std::string>& cells) {
  return connection.Query(sql, {name}, [&](const SqlRow& row) {
    cells.emplace_back(row.String(0));
    return absl::OkStatus();
  });
}

}  // namespace

absl::Status MonitorTables::Commit(std::string_view name, const MonitorChange& change) {
  return database_.Write([&](Connection& connection) {
    RB_RETURN_IF_ERROR(PutMonitorState(connection, name, change));
    // First, so that the new run can take the room of those that it replaces.
    for (const int64_t number : change.dropped_runs) {
      RB_ASSIGN_OR_RETURN(const int64_t id, IdOfRun(connection, name, number));
      RB_RETURN_IF_ERROR(DropRun(connection, id));
    }
    if (change.run) RB_RETURN_IF_ERROR(InsertRun(connection, name, change.revision, *change.run));
    for (const auto& [window, body] : change.windows) {
      RB_RETURN_IF_ERROR(connection.Run(
          "INSERT INTO monitor_windows VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3",
          {name, window, Bytes{body}}));
    }
    for (const auto& [window, rows] : change.pages) {
      RB_RETURN_IF_ERROR(connection.Run("INSERT INTO window_pages VALUES (?, ?, ?, ?)",
                                        {name, window, change.revision, Bytes{rows}}));
    }
    for (const MonitorChange::Mark& mark : change.marks) {
      RB_RETURN_IF_ERROR(connection.Run("INSERT OR REPLACE INTO batch_marks VALUES (?, ?, ?, ?)",
                                        {name, mark.key, mark.time, Bytes{mark.body}}));
    }
    if (change.drop_first_format) RB_RETURN_IF_ERROR(DropFirstFormat(connection, name));
    return DropBefore(connection, name, change.keep_windows_from, change.keep_pages_from,
                      change.keep_marks_from);
  });
}

absl::Status MonitorTables::Delete(std::string_view name) {
  return database_.Write([&](Connection& connection) {
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitors WHERE name = ?", {name}));
    while (true) {
      RB_ASSIGN_OR_RETURN(
          const int64_t id,
          connection.QueryInteger("SELECT id FROM id_runs WHERE monitor = ? LIMIT 1", {name}));
      if (id == 0) break;
      RB_RETURN_IF_ERROR(DropRun(connection, id));
    }
    RB_RETURN_IF_ERROR(DropFirstFormat(connection, name));
    return DropBefore(connection, name, INT64_MAX, INT64_MAX, INT64_MAX);
  });
}

absl::StatusOr<std::vector<std::string>> MonitorTables::Names() {
  return database_.ReadColumn("SELECT name FROM monitors", {});
}

absl::StatusOr<StoredMonitor> MonitorTables::Load(std::string_view name) {
  std::optional<StoredMonitor> monitor;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    RB_RETURN_IF_ERROR(connection.Query("SELECT revision, state FROM monitors WHERE name = ?",
                                        {name}, [&](const SqlRow& row) {
                                          monitor = {row.Integer(0), std::string(row.String(1))};
                                          return absl::OkStatus();
                                        }));
    if (!monitor.has_value()) return NoSuchResource(name);
    RB_RETURN_IF_ERROR(GatherColumn(
        connection, "SELECT body FROM monitor_windows WHERE monitor = ? ORDER BY window", name,
        monitor->windows));
    return connection.Query("SELECT number, filter FROM id_runs WHERE monitor = ?", {name},
                            [&](const SqlRow& row) {
                              monitor->filters[row.Integer(0)] = row.String(1);
                              return absl::OkStatus();
                            });
  }));
  return *std::move(monitor);
}

absl::Status MonitorTables::VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                                       BytesVisitor visit) {
  return database_.Read([&](Connection& connection) {
    return connection.Query(
        "SELECT bytes FROM window_pages WHERE monitor = ? AND window = ? AND revision <= ? "
        "ORDER BY revision DESC, rowid DESC",
        {name, window, last_revision}, [&](const SqlRow& row) { return visit(row.String(0)); });
  });
}

absl::Status MonitorTables::VisitBlocks(std::string_view name, int64_t run,
                                        std::span<const int64_t> blocks, BytesVisitor visit) {
  return database_.Read([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(const int64_t id, IdOfRun(connection, name, run));
    if (id == 0) return ChangedMeanwhile(name);
    size_t visited = 0;
    for (const int64_t block : blocks) {
      RB_RETURN_IF_ERROR(connection.Query("SELECT bytes FROM id_blocks WHERE id = ?",
                                          {id * kBlocksARun + block}, [&](const SqlRow& row) {
                                            ++visited;
                                            return visit(row.String(0));
                                          }));
    }
    if (visited == blocks.size()) return absl::OkStatus();
    return Error(absl::StatusCode::kDataLoss, "some stored ids of {} are missing", name);
  });
}

absl::StatusOr<std::optional<std::string>> MonitorTables::Mark(std::string_view name,
                                                               std::string_view key) {
  return database_.ReadCell("SELECT body FROM batch_marks WHERE monitor = ? AND mark = ?",
                            {name, key});
}

absl::StatusOr<FirstFormatRecords> MonitorTables::LoadFirstFormat(std::string_view name) {
  FirstFormatRecords records;
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    RB_RETURN_IF_ERROR(GatherColumn(
        connection, "SELECT body FROM readings WHERE monitor = ? ORDER BY window_start", name,
        records.readings));
    return connection.Query(
        "SELECT part, bytes FROM monitor_pages WHERE monitor = ? ORDER BY page, part", {name},
        [&](const SqlRow& row) {
          if (row.Integer(0) == 0 || records.pages.empty()) {
            records.pages.push_back({.receipt = std::string(row.String(1))});
          } else {
            records.pages.back().rows += row.String(1);
          }
          return absl::OkStatus();
        });
  }));
  return records;
}

}  // namespace rankbound::server
