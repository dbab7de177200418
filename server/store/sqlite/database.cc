#include "server/store/sqlite/database.h"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <thread>

#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sqlite/files.h"
#include "server/store/sqlite/migrations.h"

namespace rankbound::server {
namespace {

using Mode = SqliteConnection::Mode;

// Debian's SQLite would otherwise overwrite deleted pages, which takes as much log as they had.
constexpr char kWriterSettings[] = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA journal_size_limit = 67108864;
  PRAGMA synchronous = FULL;
  PRAGMA temp_store = MEMORY;
  PRAGMA secure_delete = FAST;
)sql";

absl::StatusOr<std::unique_ptr<SqliteConnection>> OpenWriter(const std::string& path,
                                                             Mode mode = Mode::kReadWrite) {
  RB_ASSIGN_OR_RETURN(auto writer, SqliteConnection::Open(path, mode));
  RB_RETURN_IF_ERROR(VersionOfSchema(*writer).status());
  RB_RETURN_IF_ERROR(writer->RunScript(kWriterSettings));
  RB_RETURN_IF_ERROR(Migrate(*writer));
  return writer;
}

absl::StatusOr<std::unique_ptr<SqliteConnection>> OpenStoredFile(const std::string& path) {
  RB_ASSIGN_OR_RETURN(auto reader, SqliteConnection::Open(path, Mode::kReadOnly));
  RB_RETURN_IF_ERROR(CheckFileIsWhole(path));
  RB_ASSIGN_OR_RETURN(const int64_t version, VersionOfSchema(*reader));
  if (version > 0) return reader;
  return Error(absl::StatusCode::kDataLoss, "{} holds no tables", path);
}

// What is committed must still fit when the log is folded into the file, and leave room for the log
// of a deletion. Otherwise the disk could fill up so far that nothing can be deleted.
absl::Status CheckRoomToCommit(Connection& writer, const std::string& path) {
  constexpr int64_t kRoomForDeleting = 4 << 20;
  RB_ASSIGN_OR_RETURN(const int64_t pages, writer.QueryInteger("PRAGMA page_count"));
  RB_ASSIGN_OR_RETURN(const int64_t page_bytes, writer.QueryInteger("PRAGMA page_size"));
  std::error_code error;
  const int64_t growth =
      pages * page_bytes - static_cast<int64_t>(std::filesystem::file_size(path, error));
  if (error || growth <= 0) return absl::OkStatus();
  const auto available = std::filesystem::space(path, error).available;
  return error || std::cmp_greater(available, growth + kRoomForDeleting) ? absl::OkStatus()
                                                                         : DiskIsFull();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> SqliteDatabase::Open(const std::string& path,
                                                               std::shared_ptr<void> lock) {
  // A new file appears whole, so that an empty one is always a fault.
  if (access(path.c_str(), F_OK) != 0 && !HasLog(path)) {
    RemoveFilesBeside(path);
    RB_RETURN_IF_ERROR(WriteNewFile(path, [](const std::string& partial) {
      return FillNewDatabase(partial, [](Connection&) { return absl::OkStatus(); });
    }));
  }
  RB_RETURN_IF_ERROR(CheckFileIsWhole(path));
  // Before a writer folds what is left of the log into the file.
  RB_RETURN_IF_ERROR(CheckNoCommitIsLost(path));
  auto writer = OpenWriter(path);
  // There may be no room for the index of the log, which only other processes need on disk.
  const bool is_alone = writer.status() == DiskIsFull();
  if (is_alone) writer = OpenWriter(path, Mode::kReadWriteAlone);
  if (writer.status() == DiskIsFull()) return NoRoomFor(path);
  if (!writer.ok()) return writer.status();
  return std::unique_ptr<Database>(
      new SqliteDatabase(path, std::move(lock), *std::move(writer),
                         is_alone ? Mode::kReadWriteAlone : Mode::kReadOnly));
}

absl::StatusOr<std::unique_ptr<Database>> SqliteDatabase::OpenToRead(const std::string& path) {
  RB_ASSIGN_OR_RETURN(const auto reader, OpenStoredFile(path));
  RB_ASSIGN_OR_RETURN(const int64_t version, VersionOfSchema(*reader));
  if (version == kDatabaseVersion)
    return std::unique_ptr<Database>(new SqliteDatabase(path, nullptr, nullptr));
  std::error_code error;
  std::string scratch = std::filesystem::temp_directory_path(error) / "rankbound-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) {
    return Error(
        absl::StatusCode::kFailedPrecondition,
        "{} is of an earlier version, and is read through a temporary copy, which cannot be "
        "written: {}; name another directory in TMPDIR",
        path, std::strerror(errno));
  }
  std::shared_ptr<void> removal(nullptr, [scratch](void*) {
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
  });
  RB_RETURN_IF_ERROR(CopyDatabaseFile(path, DatabasePath(scratch)));
  return Open(DatabasePath(scratch), std::move(removal));
}

absl::StatusOr<std::unique_ptr<Database>> SqliteDatabase::InMemory() {
  RB_ASSIGN_OR_RETURN(auto writer, OpenWriter(":memory:"));
  return std::unique_ptr<Database>(new SqliteDatabase("", nullptr, std::move(writer)));
}

absl::Status SqliteDatabase::Read(Transaction transaction) {
  if (path_.empty()) return WriteOnce(transaction, Writing::kOnDisk);
  std::unique_ptr<SqliteConnection> reader;
  if (const MutexLock lock(readers_mutex_); !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (reader == nullptr) {
    RB_ASSIGN_OR_RETURN(reader, SqliteConnection::Open(path_, reader_mode_));
    // Readers are not charged to the memory budget, and there may be hundreds.
    RB_RETURN_IF_ERROR(reader->RunScript("PRAGMA cache_size = -512"));
  }
  absl::Status status = reader->InTransaction("BEGIN", [&] { return transaction(*reader); });
  constexpr size_t kMostIdleReaders = 8;
  const MutexLock lock(readers_mutex_);
  if (idle_readers_.size() < kMostIdleReaders) idle_readers_.push_back(std::move(reader));
  return status;
}

absl::Status SqliteDatabase::Write(Transaction transaction, Writing writing) {
  absl::Status status = WriteOnce(transaction, writing);
  // The failed attempt has emptied the log, whose room may be enough.
  if (status == DiskIsFull() && writing >= Writing::kDeleting)
    status = WriteOnce(transaction, writing);
  if (status.ok() && writing == Writing::kClearing) GiveRoomBack().IgnoreError();
  return status;
}

absl::Status SqliteDatabase::WriteOnce(Transaction transaction, Writing writing) {
  // A mutex is not fair: the thread that has just let go of it usually gets it again.
  for (int pause = 0; writing == Writing::kClearing && waiting_writers_ > 0 && pause < 20;
       ++pause) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  ++waiting_writers_;
  const MutexLock lock(writer_mutex_);
  --waiting_writers_;
  if (writer_ == nullptr)
    return absl::FailedPreconditionError("the store is open for reading only");
  SqliteConnection& writer = *writer_;
  if (const bool syncs = writing == Writing::kOnDisk || writing == Writing::kDeleting;
      syncs != syncs_) {
    RB_RETURN_IF_ERROR(
        writer.RunScript(syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"));
    syncs_ = syncs;
  }
  const bool is_witnessed = syncs_ && witness_.has_value();
  int64_t number = 0;
  absl::Status status = writer.InTransaction("BEGIN IMMEDIATE", [&] {
    RB_RETURN_IF_ERROR(transaction(writer));
    if (is_witnessed) {
      RB_ASSIGN_OR_RETURN(number, CommitWitness::Count(writer));
    }
    const bool may_grow = writing < Writing::kDeleting && !path_.empty();
    return may_grow ? CheckRoomToCommit(writer, path_) : absl::OkStatus();
  });
  if (status.ok() && is_witnessed) witness_->See(number);
  if (absl::IsResourceExhausted(status)) writer.EmptyLog();
  return status;
}

absl::Status SqliteDatabase::GiveRoomBack() {
  int64_t free_pages = 1;
  const auto step = [&](Connection& writer) {
    RB_RETURN_IF_ERROR(writer.Run("PRAGMA incremental_vacuum(64)"));
    RB_ASSIGN_OR_RETURN(free_pages, writer.QueryInteger("PRAGMA freelist_count"));
    return absl::OkStatus();
  };
  // Bounded, since it runs after each step of a removal.
  for (int steps = 0; steps < 256 && free_pages > 0; ++steps) {
    RB_RETURN_IF_ERROR(WriteOnce(step, Writing::kClearing));
  }
  return absl::OkStatus();
}

void SqliteDatabase::EndClearing() {
  const MutexLock lock(writer_mutex_);
  if (writer_ != nullptr) writer_->EmptyLog();
}

absl::Status SqliteDatabase::CheckStructure() {
  return Query("PRAGMA integrity_check(1)", {}, [&](const SqlRow& row) {
    return row.String(0) == "ok" ? absl::OkStatus() : Damaged("the database's file");
  });
}

absl::Status CheckNoCommitIsLost(const std::string& path) {
  // First, since a server may be running.
  const int64_t last_seen = CommitWitness::LastSeenBeside(path);
  if (last_seen == 0) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(const auto reader, OpenStoredFile(path));
  return CommitWitness::CheckHolds(*reader, path, last_seen);
}

absl::Status CopyDatabaseFile(const std::string& source, const std::string& target) {
  RB_ASSIGN_OR_RETURN(const auto reader, OpenStoredFile(source));
  return WriteNewFile(
      target, [&](const std::string& partial) { return reader->Run("VACUUM INTO ?1", {partial}); });
}

absl::Status FillNewDatabase(const std::string& path, Database::Transaction fill) {
  RB_ASSIGN_OR_RETURN(const auto writer, SqliteConnection::Open(path, Mode::kReadWrite));
  RB_RETURN_IF_ERROR(
      writer->RunScript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = MEMORY"));
  RB_RETURN_IF_ERROR(Migrate(*writer));
  return writer->InTransaction("BEGIN IMMEDIATE", [&] { return fill(*writer); });
}

}  // namespace rankbound::server
