#ifndef RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_
#define RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/sql/connection.h"

struct sqlite3;
struct sqlite3_stmt;

namespace rankbound::server {

class SqliteConnection final : public Connection {
 public:
  enum class Mode {
    kReadOnly,
    kReadWrite,
    // Keeps the index of the log in memory, and so keeps other processes out.
    kReadWriteAlone,
  };

  // A read-only connection also works in a directory that cannot be written, and on a full disk.
  static absl::StatusOr<std::unique_ptr<SqliteConnection>> Open(const std::string& path, Mode mode);
  ~SqliteConnection() override;

  absl::Status Send(const char* sql, std::span<const SqlValue> values) override;
  absl::StatusOr<int64_t> Change(const char* sql, Values values) override;
  absl::Status Query(const char* sql, Values values, RowVisitor visit) override {
    return Step(sql, values, visit);
  }
  absl::Status QueryEach(const char* sql, std::span<const int64_t> keys, RowVisitor visit) override;

  absl::Status RunScript(const char* sql);
  // Runs `begin`, then `body`, and commits or rolls back.
  absl::Status InTransaction(const char* begin, absl::FunctionRef<absl::Status()> body);
  // Folds the log into the file and empties it, as far as readers and the disk allow.
  void EmptyLog();

 private:
  explicit SqliteConnection(sqlite3* handle) : handle_(handle) {}

  // `is_alone` is for a reader that does without the shared index of the log.
  static absl::StatusOr<std::unique_ptr<SqliteConnection>> OpenAs(const std::string& path,
                                                                  Mode mode, bool is_alone);

  absl::Status Step(const char* sql, std::span<const SqlValue> values, RowVisitor visit);
  absl::Status LastError() const;

  sqlite3* handle_;
  absl::flat_hash_map<const void*, sqlite3_stmt*> statements_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_
