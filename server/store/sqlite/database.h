#ifndef RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_
#define RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "server/store/sql/database.h"
#include "server/store/sqlite/commit_witness.h"
#include "server/store/sqlite/connection.h"

namespace rankbound::server {

// One writer at a time, and readers that do not wait for it.
class SqliteDatabase final : public Database {
 public:
  // Creates the file if there is none, and migrates its schema. No other process may write to it;
  // `lock` is kept for as long as it is open.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path,
                                                        std::shared_ptr<void> lock = nullptr);
  // A file of an earlier version is read through a temporary copy, which is migrated.
  static absl::StatusOr<std::unique_ptr<Database>> OpenToRead(const std::string& path);
  static absl::StatusOr<std::unique_ptr<Database>> InMemory();

  absl::Status Read(Transaction transaction) override;
  absl::Status Write(Transaction transaction, Writing writing) override;
  void EndClearing() override;

  bool is_shared() const override { return false; }
  absl::Status CheckStructure() override;
  LeaseStore& leases() override { return leases_; }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view /*name*/,
                                                 bool /*waits*/) override {
    return nullptr;
  }

 private:
  SqliteDatabase(std::string path, std::shared_ptr<void> lock,
                 std::unique_ptr<SqliteConnection> writer,
                 SqliteConnection::Mode reader_mode = SqliteConnection::Mode::kReadOnly)
      : path_(std::move(path)),
        reader_mode_(reader_mode),
        lock_(std::move(lock)),
        writer_(std::move(writer)) {
    if (writer_ != nullptr && !path_.empty()) witness_.emplace(path_);
  }

  absl::Status WriteOnce(Transaction transaction, Writing writing);
  // Shortens the file by its free pages.
  absl::Status GiveRoomBack();

  const std::string path_;  // Empty in memory, where the writer serves reads too.
  const SqliteConnection::Mode reader_mode_;
  SoleOwner leases_;
  std::optional<CommitWitness> witness_;  // Of a file that is written.

  // In this order the readers close first, then the writer folds the log into the file, and then
  // the lock is given up.
  const std::shared_ptr<void> lock_;
  std::atomic<int> waiting_writers_ = 0;
  Mutex writer_mutex_;
  std::unique_ptr<SqliteConnection> writer_ ABSL_GUARDED_BY(writer_mutex_);  // Null if read-only.
  bool syncs_ ABSL_GUARDED_BY(writer_mutex_) = true;
  Mutex readers_mutex_;
  std::vector<std::unique_ptr<SqliteConnection>> idle_readers_ ABSL_GUARDED_BY(readers_mutex_);
};

// As StoreLocation::CheckNothingIsLost. It leaves the files as they are.
absl::Status CheckNoCommitIsLost(const std::string& path);

// Copies a database as it stands, in its own version, to a new file. A server may be running.
absl::Status CopyDatabaseFile(const std::string& source, const std::string& target);

// Creates a database of the current version, and has one transaction fill it. It leaves no log.
absl::Status FillNewDatabase(const std::string& path, Database::Transaction fill);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_
