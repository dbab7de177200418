#ifndef RANKBOUND_SERVER_STORE_POSTGRES_POSTGRES_STORE_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_POSTGRES_STORE_H_

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/store/store.h"

namespace rankbound::server {

struct PostgresOptions {
  // A process that has not renewed its lease for this long is taken for dead.
  std::chrono::milliseconds lease = std::chrono::seconds(10);
  // The most that one process opens, from 3 up. Three replicas then fit PgBouncer's default of 20.
  int connections = 6;
};

// The tables in a PostgreSQL database, which any number of processes may open. Errors never hold
// the password in `url`.
absl::StatusOr<std::unique_ptr<StoreLocation>> PostgresLocation(const std::string& url,
                                                                const PostgresOptions& options);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_POSTGRES_STORE_H_
