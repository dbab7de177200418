#ifndef RANKBOUND_SERVER_STORE_SQL_CONNECTION_H_
#define RANKBOUND_SERVER_STORE_SQL_CONNECTION_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace rankbound::server {

// Binds as a BLOB, where a plain string binds as TEXT.
struct Bytes {
  std::string_view view;
};

// There is no double: SQLite stores NaN as NULL, so numbers travel inside BLOBs.
using SqlValue = std::variant<std::nullptr_t, int64_t, std::string_view, Bytes>;

// One result row, valid during the call that receives it. NULL reads as 0 or as no bytes.
class SqlRow {
 public:
  virtual bool IsNull(int column) const = 0;
  virtual int64_t Integer(int column) const = 0;
  virtual std::string_view String(int column) const = 0;

 protected:
  ~SqlRow() = default;
};

// Statements inside one transaction. Not thread-safe. They are cached by the address of `sql`, so
// that must live as long as the process, and a caller's text can only enter as a bound value.
// Values are written ?1, ?2 and so on.
class Connection {
 public:
  using Values = std::initializer_list<SqlValue>;
  // Must not use the connection.
  using RowVisitor = absl::FunctionRef<absl::Status(const SqlRow&)>;

  virtual ~Connection() = default;

  // Changes whenever the database may have gone back in time under this process, as in a failover.
  virtual int64_t epoch() const { return 0; }

  // It need not wait for the database, so a later statement may report its failure.
  absl::Status Run(const char* sql, Values values = {}) { return Send(sql, values); }
  virtual absl::Status Send(const char* sql, std::span<const SqlValue> values) = 0;
  // Returns how many rows it changed.
  virtual absl::StatusOr<int64_t> Change(const char* sql, Values values) = 0;
  virtual absl::Status Query(const char* sql, Values values, RowVisitor visit) = 0;
  // Runs a query of one value for each of `keys` in turn, without waiting in between.
  virtual absl::Status QueryEach(const char* sql, std::span<const int64_t> keys,
                                 RowVisitor visit) = 0;

  // The first column of the last row, or 0 when there is no row.
  absl::StatusOr<int64_t> QueryInteger(const char* sql, Values values = {});
};

// Of a row's key and bytes: XXH3 of each value in turn, seeded with the result so far. An integer
// is its eight bytes, lowest first. It is stored, so it never changes.
int64_t ChecksumOf(std::span<const SqlValue> values);

inline int64_t Checksum(Connection::Values values) { return ChecksumOf(values); }

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQL_CONNECTION_H_
