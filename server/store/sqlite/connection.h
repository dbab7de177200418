#ifndef RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_
#define RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace rankbound::server {

// Binds as a BLOB, where a plain string binds as TEXT.
struct Bytes {
  std::string_view view;
};

// There is no double: SQLite stores NaN as NULL, so numbers travel inside BLOBs.
using SqlValue = std::variant<std::nullptr_t, int64_t, std::string_view, Bytes>;

// One result row, valid during the call that receives it.
class SqlRow {
 public:
  explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

  int64_t Integer(int column) const;
  std::string_view String(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// One SQLite connection. Not thread-safe. `sql` is always a literal: statements are cached by its
// address, and a caller's text can only enter as a bound value.
class Connection {
 public:
  using Values = std::initializer_list<SqlValue>;
  enum class Mode { kReadOnly, kReadWrite };

  static absl::StatusOr<std::unique_ptr<Connection>> Open(const std::string& path, Mode mode);
  ~Connection();

  absl::Status RunScript(const char* sql);
  absl::Status Run(const char* sql, Values values = {});
  absl::Status Query(const char* sql, Values values,
                     absl::FunctionRef<absl::Status(const SqlRow&)> visit);
  // The first column of the last row, or 0 when there is no row.
  absl::StatusOr<int64_t> QueryInteger(const char* sql, Values values = {});
  // The same as bytes, or nothing when there is no row.
  absl::StatusOr<std::optional<std::string>> QueryCell(const char* sql, Values values);

  int64_t ChangedRows() const;
  bool InTransaction() const;

 private:
  explicit Connection(sqlite3* handle) : handle_(handle) {}
  absl::Status LastError() const;

  sqlite3* handle_;
  absl::flat_hash_map<const void*, sqlite3_stmt*> statements_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_CONNECTION_H_
