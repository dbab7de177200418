#include "server/store/sqlite/migrations.h"

#include <array>

#include "core/base/status.h"
#include "server/store/sql/database.h"

namespace rankbound::server {
namespace {

constexpr int64_t kApplicationId = 0x726B6264;  // "rkbd"

// Step i takes version i to version i + 1. A released step never changes.
constexpr std::array kSteps = {
    R"sql(
      PRAGMA application_id = 0x726B6264;

      -- A content that no resource points to is an unfinished upload or deletion.
      CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT);
      CREATE TABLE chunks (
        content INTEGER NOT NULL,
        position INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (content, position));
      CREATE TABLE resources (
        name TEXT PRIMARY KEY,
        collection TEXT NOT NULL,
        request_id TEXT,
        body BLOB NOT NULL,
        content INTEGER,
        chunk_count INTEGER NOT NULL);
      CREATE INDEX resources_by_collection ON resources (collection, name);
      CREATE UNIQUE INDEX resources_by_request ON resources (collection, request_id);

      CREATE TABLE monitors (name TEXT PRIMARY KEY, state BLOB NOT NULL);
      -- Part 0 of a page is its receipt, and the later parts are its rows.
      CREATE TABLE monitor_pages (
        monitor TEXT NOT NULL,
        page INTEGER NOT NULL,
        part INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (monitor, page, part));
      CREATE TABLE readings (
        monitor TEXT NOT NULL,
        segment TEXT NOT NULL,
        window_start INTEGER NOT NULL,
        body BLOB NOT NULL,
        PRIMARY KEY (monitor, segment, window_start)) WITHOUT ROWID;
      CREATE INDEX readings_by_age ON readings (monitor, window_start);

      PRAGMA user_version = 1;
    )sql",
    // A monitor leaves monitor_pages and readings when a server first loads it.
    R"sql(
      ALTER TABLE monitors ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
      CREATE TABLE monitor_windows (
        monitor TEXT NOT NULL,
        window INTEGER NOT NULL,
        body BLOB NOT NULL,
        PRIMARY KEY (monitor, window));
      CREATE TABLE window_pages (
        monitor TEXT NOT NULL,
        window INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        bytes BLOB NOT NULL);
      CREATE INDEX window_pages_in_order ON window_pages (monitor, window, revision);
      CREATE TABLE id_runs (
        id INTEGER PRIMARY KEY,
        monitor TEXT NOT NULL,
        number INTEGER NOT NULL,
        filter BLOB NOT NULL,
        UNIQUE (monitor, number));
      -- Block b of the run with the id r has the id r * 2^24 + b, so a run lies in one piece.
      CREATE TABLE id_blocks (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
      CREATE TABLE batch_marks (
        monitor TEXT NOT NULL,
        mark TEXT NOT NULL,
        time INTEGER NOT NULL,
        body BLOB NOT NULL,
        PRIMARY KEY (monitor, mark)) WITHOUT ROWID;
      CREATE INDEX batch_marks_by_age ON batch_marks (monitor, time);

      PRAGMA user_version = 2;
    )sql",
    // Chunks would take long to rewrite, so the earlier ones are checked by their digests instead.
    R"sql(
      ALTER TABLE contents ADD COLUMN uploader INTEGER NOT NULL DEFAULT -1;
      ALTER TABLE contents ADD COLUMN has_checksums INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE chunks ADD COLUMN checksum INTEGER;
      ALTER TABLE resources ADD COLUMN checksum INTEGER;
      ALTER TABLE monitors ADD COLUMN lineage INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE monitors ADD COLUMN checksum INTEGER;
      ALTER TABLE monitor_windows ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
      ALTER TABLE monitor_windows ADD COLUMN checksum INTEGER;
      ALTER TABLE window_pages ADD COLUMN checksum INTEGER;
      ALTER TABLE id_runs ADD COLUMN checksum INTEGER;
      ALTER TABLE id_blocks ADD COLUMN checksum INTEGER;
      ALTER TABLE batch_marks ADD COLUMN checksum INTEGER;
      CREATE INDEX resources_by_content ON resources (content);

      UPDATE contents SET uploader = 0 WHERE id IN (SELECT content FROM resources);
      UPDATE resources SET checksum = checksum_of(name, body, coalesce(content, 0), chunk_count);
      UPDATE monitors SET checksum = checksum_of(name, revision, state);
      UPDATE monitor_windows SET checksum = checksum_of(monitor, "window", body);
      UPDATE window_pages SET checksum = checksum_of(monitor, "window", revision, bytes);
      UPDATE id_runs SET checksum = checksum_of(monitor, number, filter);
      UPDATE id_blocks SET checksum = checksum_of(id, bytes);
      UPDATE batch_marks SET checksum = checksum_of(monitor, mark, body);

      PRAGMA user_version = 3;
    )sql",
    // Monitors' rows and states also get fields that an earlier server would misread.
    R"sql(
      -- See commit_witness.h. The time is in seconds since 1970.
      CREATE TABLE last_commit (number INTEGER NOT NULL, time INTEGER NOT NULL);
      INSERT INTO last_commit VALUES (0, 0);

      PRAGMA user_version = 4;
    )sql",
};

static_assert(kSteps.size() == kDatabaseVersion);

}  // namespace

absl::StatusOr<int64_t> VersionOfSchema(SqliteConnection& connection) {
  RB_ASSIGN_OR_RETURN(const int64_t application, connection.QueryInteger("PRAGMA application_id"));
  RB_ASSIGN_OR_RETURN(const int64_t tables,
                      connection.QueryInteger("SELECT count(*) FROM sqlite_schema"));
  if (tables > 0 && application != kApplicationId) {
    return absl::FailedPreconditionError("the database was not written by rankbound");
  }
  RB_ASSIGN_OR_RETURN(const int64_t version, connection.QueryInteger("PRAGMA user_version"));
  RB_RETURN_IF_ERROR(CheckVersionIsKnown(version));
  return version;
}

absl::Status Migrate(SqliteConnection& connection) {
  return connection.InTransaction("BEGIN IMMEDIATE", [&] {
    RB_ASSIGN_OR_RETURN(int64_t version, VersionOfSchema(connection));
    for (; version < kDatabaseVersion; ++version) {
      RB_RETURN_IF_ERROR(connection.RunScript(kSteps[version]));
    }
    return absl::OkStatus();
  });
}

}  // namespace rankbound::server
