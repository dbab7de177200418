#ifndef RANKBOUND_SERVER_STORE_SQL_DATABASE_H_
#define RANKBOUND_SERVER_STORE_SQL_DATABASE_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/lease_store.h"
#include "server/store/sql/connection.h"
#include "server/store/store.h"

namespace rankbound::server {

// Of the tables, which are the same in SQLite and in PostgreSQL.
inline constexpr int64_t kDatabaseVersion = 4;

// FAILED_PRECONDITION for a version that this build does not know.
absl::Status CheckVersionIsKnown(int64_t version);

// What differs between one SQL database and another. Thread-safe.
class Database {
 public:
  // Must not start another. It may be called again after it was rolled back.
  using Transaction = absl::FunctionRef<absl::Status(Connection&)>;
  enum class Writing {
    kOnDisk,    // Synced before Write returns.
    kDeferred,  // Synced by the next kOnDisk write, at the latest.
    kDeleting,  // As kOnDisk, and it may use the last of the disk.
    kClearing,  // A step of a long removal. It lets other writers go first, and frees the disk.
  };

  virtual ~Database() = default;

  // All of it sees one state of the database.
  virtual absl::Status Read(Transaction transaction) = 0;
  // All or nothing. Writers may overlap, and wait for each other at the rows that they change.
  virtual absl::Status Write(Transaction transaction, Writing writing) = 0;
  absl::Status Write(Transaction transaction) { return Write(transaction, Writing::kOnDisk); }
  // After the last step of a removal.
  virtual void EndClearing() {}

  // A Read of one statement.
  absl::Status Query(const char* sql, Connection::Values values, Connection::RowVisitor visit) {
    return Read([&](Connection& connection) { return connection.Query(sql, values, visit); });
  }

  // These are as in Store and MonitorStore.
  virtual absl::Status CheckStateful() const { return absl::OkStatus(); }
  virtual bool is_shared() const = 0;
  virtual absl::Status CheckStructure() = 0;
  virtual LeaseStore& leases() = 0;
  virtual absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) = 0;
};

absl::StatusOr<std::unique_ptr<Store>> StoreOn(absl::StatusOr<std::unique_ptr<Database>> database);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQL_DATABASE_H_
