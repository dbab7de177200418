#ifndef RANKBOUND_TESTS_SERVER_SCRATCH_STORE_H_
#define RANKBOUND_TESTS_SERVER_SCRATCH_STORE_H_

#include <chrono>
#include <cstdlib>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "gtest/gtest.h"
#include "server/store/lease_store.h"
#include "server/store/postgres/connection.h"
#include "server/store/postgres/postgres_store.h"
#include "server/store/sqlite/connection.h"
#include "server/store/sqlite/files.h"
#include "server/store/sqlite/sqlite_store.h"
#include "tests/support/scratch_directory.h"

namespace rankbound::server {

// The URL of a PostgreSQL server to test on, which `./dev test` gives in its second pass, or null.
inline const char* TestDatabase() { return std::getenv("RANKBOUND_TEST_DATABASE"); }

// A new place for a store: a schema of that server if there is one, and otherwise a directory.
class ScratchStore {
 public:
  ScratchStore() {
    if (TestDatabase() == nullptr) return;
    const std::string schema = fmt::format("test_{}", RandomPositiveId());
    url_ = fmt::format("{}?options=-csearch_path%3D{}", TestDatabase(), schema);
    Alter(("CREATE SCHEMA " + schema).c_str());
  }

  std::unique_ptr<StoreLocation> location(
      std::chrono::milliseconds lease = std::chrono::seconds(60)) const {
    return url_.empty() ? SqliteDirectory(home_ / "data")
                        : PostgresLocation(url_, {.lease = lease}).value();
  }

  // Changes the tables behind the store's back.
  void Alter(const char* sql) const {
    const absl::Status status = url_.empty()
                                    ? SqliteConnection::Open(DatabasePath(home_ / "data"),
                                                             SqliteConnection::Mode::kReadWrite)
                                          .value()
                                          ->RunScript(sql)
                                    : PostgresConnection::Open(PostgresAddress::Parse(url_).value())
                                          .value()
                                          ->RunScript(sql);
    EXPECT_EQ(status, absl::OkStatus());
  }

 private:
  const ScratchDirectory home_;
  std::string url_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_SCRATCH_STORE_H_
