#include "server/store/sqlite/monitor_tables.h"

#include "core/base/status.h"

namespace rankbound::server {
namespace {

absl::Status InsertPage(Connection& connection, std::string_view name,
                        const MonitorChange::Page& page) {
  constexpr size_t kPartBytes = 4 << 20;
  int64_t part = 0;
  const auto insert = [&](std::string_view bytes) {
    return connection.Run("INSERT INTO monitor_pages VALUES (?, ?, ?, ?)",
                          {name, page.number, part++, Bytes{bytes}});
  };
  RB_RETURN_IF_ERROR(insert(page.receipt));
  for (size_t at = 0; at < page.rows.size(); at += kPartBytes) {
    RB_RETURN_IF_ERROR(insert(page.rows.substr(at, kPartBytes)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MonitorTables::Commit(std::string_view name, const MonitorChange& change) {
  return database_.Write([&](Connection& connection) {
    RB_RETURN_IF_ERROR(
        connection.Run("INSERT INTO monitors VALUES (?1, ?2) ON CONFLICT DO UPDATE SET state = ?2",
                       {name, Bytes{change.state}}));
    if (change.page.has_value()) RB_RETURN_IF_ERROR(InsertPage(connection, name, *change.page));
    for (const MonitorChange::Reading& reading : change.readings) {
      RB_RETURN_IF_ERROR(
          connection.Run("INSERT INTO readings VALUES (?, ?, ?, ?)",
                         {name, reading.segment, reading.window_start, Bytes{reading.body}}));
    }
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitor_pages WHERE monitor = ? AND page < ?",
                                      {name, change.keep_pages_from}));
    return connection.Run(
        "DELETE FROM readings INDEXED BY readings_by_age WHERE monitor = ? AND window_start < ?",
        {name, change.keep_readings_from});
  });
}

absl::Status MonitorTables::Delete(std::string_view name) {
  return database_.Write([&](Connection& connection) {
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitors WHERE name = ?", {name}));
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM monitor_pages WHERE monitor = ?", {name}));
    return connection.Run("DELETE FROM readings WHERE monitor = ?", {name});
  });
}

absl::StatusOr<std::vector<std::string>> MonitorTables::Names() {
  return database_.ReadColumn("SELECT name FROM monitors", {});
}

absl::StatusOr<std::string> MonitorTables::State(std::string_view name) {
  RB_ASSIGN_OR_RETURN(auto state,
                      database_.ReadCell("SELECT state FROM monitors WHERE name = ?", {name}));
  if (!state.has_value()) return NoSuchResource(name);
  return *std::move(state);
}

absl::Status MonitorTables::VisitPages(std::string_view name, PageVisitor visit) {
  std::optional<std::string> receipt;
  std::string rows;
  const auto finish_page = [&] { return receipt ? visit(*receipt, rows) : absl::OkStatus(); };
  RB_RETURN_IF_ERROR(database_.Read([&](Connection& connection) {
    return connection.Query(
        "SELECT part, bytes FROM monitor_pages WHERE monitor = ? ORDER BY page, part", {name},
        [&](const SqlRow& row) {
          if (row.Integer(0) > 0) {
            rows += row.String(1);
            return absl::OkStatus();
          }
          RB_RETURN_IF_ERROR(finish_page());
          receipt = row.String(1);
          rows.clear();
          return absl::OkStatus();
        });
  }));
  return finish_page();
}

absl::StatusOr<std::vector<std::string>> MonitorTables::Readings(std::string_view name,
                                                                 const ReadingRange& range) {
#define RB_READINGS_IN_RANGE                                                              \
  "SELECT body FROM readings WHERE monitor = ? AND segment = ? AND window_start BETWEEN " \
  "? AND ? ORDER BY window_start "
  return database_.ReadColumn(
      range.newest_first ? RB_READINGS_IN_RANGE "DESC LIMIT ?" : RB_READINGS_IN_RANGE "LIMIT ?",
      {name, range.segment, range.first_start, range.last_start, range.limit});
#undef RB_READINGS_IN_RANGE
}

}  // namespace rankbound::server
