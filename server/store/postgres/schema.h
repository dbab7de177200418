#ifndef RANKBOUND_SERVER_STORE_POSTGRES_SCHEMA_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_SCHEMA_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/postgres/connection.h"

namespace rankbound::server {

// The format version of the tables in the connection's schema, or 0 if there are none. Refuses one
// that is newer than this build's.
absl::StatusOr<int64_t> VersionOfTables(PostgresConnection& connection);

// Creates the tables or brings their format up to date, inside the caller's transaction. Replicas
// may start at once.
absl::Status CreateTables(PostgresConnection& connection);

// Keeps every other process from the tables until the transaction ends.
absl::Status LockTables(PostgresConnection& connection);
// Makes new ids follow those of rows that were copied in.
absl::Status AdvanceSequences(PostgresConnection& connection);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_SCHEMA_H_
