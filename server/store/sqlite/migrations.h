#ifndef RANKBOUND_SERVER_STORE_SQLITE_MIGRATIONS_H_
#define RANKBOUND_SERVER_STORE_SQLITE_MIGRATIONS_H_

#include "absl/status/status.h"
#include "server/store/sqlite/connection.h"

namespace rankbound::server {

// Refuses another program's database, and one whose schema is newer than this build's.
absl::Status CheckSchemaIsKnown(Connection& connection);

// Brings the schema up to date, inside the caller's transaction.
absl::Status Migrate(Connection& connection);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_MIGRATIONS_H_
