#ifndef RANKBOUND_SERVER_STORE_SQLITE_BACKUP_H_
#define RANKBOUND_SERVER_STORE_SQLITE_BACKUP_H_

#include <string>

#include "absl/status/status.h"

namespace rankbound::server {

// Writes a consistent copy of a data directory's database to a new file. A server may be running.
absl::Status BackUpDatabase(const std::string& directory, const std::string& file);

// Checks a backup and makes it the database of a directory that has none.
absl::Status RestoreDatabase(const std::string& file, const std::string& directory);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_BACKUP_H_
