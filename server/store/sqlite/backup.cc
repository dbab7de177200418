#include "server/store/sqlite/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "server/store/sqlite/database.h"
#include "server/store/sqlite/migrations.h"

namespace rankbound::server {
namespace {

bool SyncPath(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && fsync(file) == 0;
  if (file >= 0) close(file);
  return synced;
}

// The copy takes its name only once it is whole and on disk.
absl::Status CopyDatabase(Connection& source, const std::string& target) {
  std::error_code error;
  if (std::filesystem::exists(target, error)) {
    return InvalidArgument("{} exists and is left as it is; choose a new place", target);
  }
  const std::string partial = fmt::format("{}.partial-{}", target, getpid());
  const absl::Cleanup remove_partial = [&] { unlink(partial.c_str()); };
  RB_RETURN_IF_ERROR(source.Run("VACUUM INTO ?", {partial}));
  if (!SyncPath(partial) || rename(partial.c_str(), target.c_str()) != 0 ||
      !SyncPath(std::filesystem::absolute(target, error).parent_path())) {
    return Error(absl::StatusCode::kInternal, "cannot write {}: {}", target, std::strerror(errno));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status BackUpDatabase(const std::string& directory, const std::string& file) {
  RB_ASSIGN_OR_RETURN(const auto source,
                      Connection::Open(DatabasePath(directory), Connection::Mode::kReadOnly));
  return CopyDatabase(*source, file);
}

absl::Status RestoreDatabase(const std::string& file, const std::string& directory) {
  RB_ASSIGN_OR_RETURN(const auto source, Connection::Open(file, Connection::Mode::kReadOnly));
  RB_RETURN_IF_ERROR(CheckSchemaIsKnown(*source));
  RB_ASSIGN_OR_RETURN(const int64_t version, source->QueryInteger("PRAGMA user_version"));
  RB_ASSIGN_OR_RETURN(const int64_t faults,
                      source->QueryInteger("SELECT count(*) FROM pragma_integrity_check "
                                           "WHERE integrity_check != 'ok'"));
  if (version == 0 || faults > 0) {
    return Error(absl::StatusCode::kDataLoss, "the backup {} is empty or damaged", file);
  }
  std::error_code ignored;
  // SQLite would replay a log left by another database into this one.
  if (std::filesystem::exists(DatabasePath(directory) + "-wal", ignored)) {
    return InvalidArgument("{} holds a database and is left as it is; choose a new place",
                           directory);
  }
  std::filesystem::create_directories(directory, ignored);
  return CopyDatabase(*source, DatabasePath(directory));
}

}  // namespace rankbound::server
