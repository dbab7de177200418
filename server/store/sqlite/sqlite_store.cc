#include "server/store/sqlite/sqlite_store.h"

#include <filesystem>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/sql/database.h"
#include "server/store/sqlite/database.h"
#include "server/store/sqlite/files.h"

namespace rankbound::server {
namespace {

class DataDirectory final : public StoreLocation {
 public:
  explicit DataDirectory(std::string directory) : directory_(std::move(directory)) {}

  std::string Description() const override { return directory_; }

  absl::StatusOr<std::unique_ptr<Store>> Open() const override {
    RB_ASSIGN_OR_RETURN(auto lock, LockDirectory(directory_));
    return StoreOn(SqliteDatabase::Open(file_, std::move(lock)));
  }

  absl::StatusOr<std::unique_ptr<Store>> OpenToRead() const override {
    return ReadSqliteFile(file_);
  }

  absl::Status CheckNothingIsLost() const override { return CheckNoCommitIsLost(file_); }

  absl::Status Backup(const std::string& file) const override {
    return CopyDatabaseFile(file_, file);
  }

  absl::Status Restore(const std::string& file) const override {
    std::error_code ignored;
    // SQLite would replay a log left by another database into this one.
    if (HasLog(file_) || std::filesystem::exists(file_, ignored)) {
      return InvalidArgument("{} holds a database and is left as it is; choose a new place",
                             directory_);
    }
    std::filesystem::create_directories(directory_, ignored);
    RemoveFilesBeside(file_);
    return CopyDatabaseFile(file, file_);
  }

 private:
  const std::string directory_;
  const std::string file_ = DatabasePath(directory_);
};

}  // namespace

std::unique_ptr<StoreLocation> SqliteDirectory(std::string directory) {
  return std::make_unique<DataDirectory>(std::move(directory));
}

absl::StatusOr<std::unique_ptr<Store>> ReadSqliteFile(const std::string& file) {
  return StoreOn(SqliteDatabase::OpenToRead(file));
}

absl::StatusOr<std::unique_ptr<Store>> InMemoryStore() {
  return StoreOn(SqliteDatabase::InMemory());
}

}  // namespace rankbound::server
