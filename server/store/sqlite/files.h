#ifndef RANKBOUND_SERVER_STORE_SQLITE_FILES_H_
#define RANKBOUND_SERVER_STORE_SQLITE_FILES_H_

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace rankbound::server {

// The database's file inside a data directory.
std::string DatabasePath(const std::string& directory);

// Keeps other processes from the directory, which it creates if need be, until it is destroyed.
absl::StatusOr<std::shared_ptr<void>> LockDirectory(const std::string& directory);

// Whether the database at `path` has a log that is not empty.
bool HasLog(const std::string& path);
// Removes what a database that was deleted has left beside `path`, before a new one is put there.
void RemoveFilesBeside(const std::string& path);

// For a full disk, where deleting a monitor would not help or cannot be done.
absl::Status NoRoomFor(const std::string& path);

// DATA_LOSS for a file that was emptied or cut short, which SQLite would open without a word.
absl::Status CheckFileIsWhole(const std::string& path);

// Has `write` fill a file, which takes the name `path` only once it is whole and on disk.
absl::Status WriteNewFile(const std::string& path,
                          absl::FunctionRef<absl::Status(const std::string& partial)> write);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_FILES_H_
