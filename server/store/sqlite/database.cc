#include "server/store/sqlite/database.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "server/store/sqlite/migrations.h"

namespace rankbound::server {
namespace {

absl::Status InTransaction(Connection& connection, const char* begin,
                           Database::Transaction transaction) {
  RB_RETURN_IF_ERROR(connection.Run(begin));
  // After some errors SQLite has already rolled back.
  const absl::Cleanup roll_back = [&] {
    if (connection.InTransaction()) connection.Run("ROLLBACK").IgnoreError();
  };
  RB_RETURN_IF_ERROR(transaction(connection));
  return connection.Run("COMMIT");
}

absl::StatusOr<int> LockDirectory(const std::string& directory) {
  std::error_code ignored;  // Opening the lock reports the same cause.
  std::filesystem::create_directories(directory, ignored);
  const int file = open((directory + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "cannot write to the data directory {}: {}; choose another with --data", directory,
                 std::strerror(errno));
  }
  if (flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  close(file);
  return Error(absl::StatusCode::kFailedPrecondition,
               "another rankbound-server is using the data directory {}; stop it, or choose "
               "another with --data",
               directory);
}

}  // namespace

std::string DatabasePath(const std::string& directory) { return directory + "/rankbound.db"; }

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& directory) {
  std::unique_ptr<Database> database(new Database);
  RB_ASSIGN_OR_RETURN(database->lock_file_, LockDirectory(directory));
  database->path_ = DatabasePath(directory);
  RB_RETURN_IF_ERROR(database->Start(database->path_, R"sql(
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    PRAGMA journal_size_limit = 67108864;
    PRAGMA synchronous = FULL;
    PRAGMA temp_store = MEMORY;
  )sql"));
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> Database::InMemory() {
  std::unique_ptr<Database> database(new Database);
  RB_RETURN_IF_ERROR(database->Start(":memory:", "PRAGMA temp_store = MEMORY"));
  return database;
}

absl::Status Database::Start(const std::string& file, const char* settings) {
  const MutexLock lock(writer_mutex_);
  RB_ASSIGN_OR_RETURN(writer_, Connection::Open(file, Connection::Mode::kReadWrite));
  RB_RETURN_IF_ERROR(CheckSchemaIsKnown(*writer_));
  RB_RETURN_IF_ERROR(writer_->RunScript(settings));
  return InTransaction(*writer_, "BEGIN IMMEDIATE", Migrate);
}

Database::~Database() {
  // The writer closes last, and so folds the log into the file, before the lock is given up.
  idle_readers_.clear();
  writer_.reset();
  if (lock_file_ >= 0) close(lock_file_);
}

absl::Status Database::Read(Transaction transaction) {
  if (path_.empty()) return Write(transaction);

  std::unique_ptr<Connection> reader;
  if (const MutexLock lock(readers_mutex_); !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (reader == nullptr) {
    RB_ASSIGN_OR_RETURN(reader, Connection::Open(path_, Connection::Mode::kReadOnly));
  }
  absl::Status status = InTransaction(*reader, "BEGIN", transaction);

  constexpr size_t kMostIdleReaders = 8;
  const MutexLock lock(readers_mutex_);
  if (idle_readers_.size() < kMostIdleReaders) idle_readers_.push_back(std::move(reader));
  return status;
}

absl::StatusOr<std::vector<std::string>> Database::ReadColumn(const char* sql,
                                                              Connection::Values values) {
  std::vector<std::string> cells;
  RB_RETURN_IF_ERROR(Read([&](Connection& connection) {
    return connection.Query(sql, values, [&](const SqlRow& row) {
      cells.emplace_back(row.String(0));
      return absl::OkStatus();
    });
  }));
  return cells;
}

absl::StatusOr<std::optional<std::string>> Database::ReadCell(const char* sql,
                                                              Connection::Values values) {
  std::optional<std::string> cell;
  RB_RETURN_IF_ERROR(Read([&](Connection& connection) {
    RB_ASSIGN_OR_RETURN(cell, connection.QueryCell(sql, values));
    return absl::OkStatus();
  }));
  return cell;
}

absl::Status Database::Write(Transaction transaction, Durability durability) {
  const MutexLock lock(writer_mutex_);
  if (durability != durability_) {
    RB_RETURN_IF_ERROR(writer_->RunScript(durability == Durability::kOnDisk
                                              ? "PRAGMA synchronous = FULL"
                                              : "PRAGMA synchronous = NORMAL"));
    durability_ = durability;
  }
  return InTransaction(*writer_, "BEGIN IMMEDIATE", transaction);
}

}  // namespace rankbound::server
