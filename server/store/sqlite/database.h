#ifndef RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_
#define RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "server/store/sqlite/connection.h"

namespace rankbound::server {

// The database's file inside a data directory.
std::string DatabasePath(const std::string& directory);

// Runs whole transactions: one writer at a time, and readers that do not wait for it. Thread-safe.
class Database {
 public:
  using Transaction = absl::FunctionRef<absl::Status(Connection&)>;
  enum class Durability {
    kOnDisk,    // Synced before Write returns.
    kDeferred,  // Synced by the next kOnDisk write.
  };

  // Creates the directory if need be, takes its lock and migrates the schema. Refuses a directory
  // that another process holds, or that a newer version wrote.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& directory);
  static absl::StatusOr<std::unique_ptr<Database>> InMemory();
  ~Database();

  absl::Status Read(Transaction transaction);
  // The first column of a query's rows.
  absl::StatusOr<std::vector<std::string>> ReadColumn(const char* sql, Connection::Values values);
  absl::StatusOr<std::optional<std::string>> ReadCell(const char* sql, Connection::Values values);
  // All or nothing: an error from `transaction` or from the commit rolls it back.
  absl::Status Write(Transaction transaction, Durability durability = Durability::kOnDisk);

 private:
  Database() = default;

  // Opens the writer, applies `settings` to it and migrates the schema.
  absl::Status Start(const std::string& file, const char* settings);

  std::string path_;  // Empty in memory, where the writer serves reads too.
  int lock_file_ = -1;
  Mutex writer_mutex_;
  std::unique_ptr<Connection> writer_ ABSL_GUARDED_BY(writer_mutex_);
  Durability durability_ ABSL_GUARDED_BY(writer_mutex_) = Durability::kOnDisk;
  Mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> idle_readers_ ABSL_GUARDED_BY(readers_mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_DATABASE_H_
