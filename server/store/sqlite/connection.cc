#include "server/store/sqlite/connection.h"

#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sql/connection.h"

namespace rankbound::server {
namespace {

constexpr int kBusyMilliseconds = 10'000;

int Bind(sqlite3_stmt* statement, int index, const SqlValue& value) {
  // A null pointer would bind NULL in place of an empty string.
  const auto data = [](std::string_view view) { return view.empty() ? "" : view.data(); };
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return sqlite3_bind_text64(statement, index, data(*text), text->size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  if (const auto* bytes = std::get_if<Bytes>(&value)) {
    return sqlite3_bind_blob64(statement, index, data(bytes->view), bytes->view.size(),
                               SQLITE_STATIC);
  }
  return sqlite3_bind_null(statement, index);
}

class SqliteRow final : public SqlRow {
 public:
  explicit SqliteRow(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsNull(int column) const override {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
  }
  int64_t Integer(int column) const override { return sqlite3_column_int64(statement_, column); }
  std::string_view String(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    if (data == nullptr) return "";
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

// The SQL function checksum_of, for migrations.
void ChecksumOfArguments(sqlite3_context* context, int count, sqlite3_value** arguments) {
  std::vector<SqlValue> values;
  for (sqlite3_value* argument : std::span(arguments, count)) {
    if (sqlite3_value_type(argument) == SQLITE_INTEGER) {
      values.emplace_back(int64_t{sqlite3_value_int64(argument)});
    } else {
      const auto* data = static_cast<const char*>(sqlite3_value_blob(argument));
      values.emplace_back(std::string_view(data, sqlite3_value_bytes(argument)));
    }
  }
  sqlite3_result_int64(context, ChecksumOf(values));
}

// Readers share an index of the log, in a file beside the database. If that is missing then no
// server is at work, and if it cannot be made then the reader must do without.
bool CannotShareTheLog(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::exists(path + "-shm", ignored) &&
         access(std::filesystem::absolute(path, ignored).parent_path().c_str(), W_OK) != 0;
}

std::string ImmutableUri(const std::string& path) {
  std::error_code ignored;
  return fmt::format("file://{}?immutable=1",
                     absl::StrReplaceAll(std::filesystem::absolute(path, ignored).string(),
                                         {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}}));
}

}  // namespace

absl::StatusOr<std::unique_ptr<SqliteConnection>> SqliteConnection::Open(const std::string& path,
                                                                         Mode mode) {
  if (mode != Mode::kReadOnly) return OpenAs(path, mode, /*is_alone=*/false);
  if (!CannotShareTheLog(path)) {
    RB_ASSIGN_OR_RETURN(auto reader, OpenAs(path, mode, /*is_alone=*/false));
    const absl::Status status = reader->Run("PRAGMA schema_version");
    if (absl::IsFailedPrecondition(status)) return status;
    if (status != DiskIsFull()) return reader;
  }
  return OpenAs(path, mode, /*is_alone=*/true);
}

absl::StatusOr<std::unique_ptr<SqliteConnection>> SqliteConnection::OpenAs(const std::string& path,
                                                                           Mode mode,
                                                                           bool is_alone) {
  const bool reads = mode == Mode::kReadOnly;
  const char* const locking = is_alone                        ? "unix-none"
                              : mode == Mode::kReadWriteAlone ? "unix-excl"
                                                              : nullptr;
  const bool is_immutable = is_alone && access((path + "-wal").c_str(), F_OK) != 0;
  const int flags = SQLITE_OPEN_NOMUTEX | (is_immutable ? SQLITE_OPEN_URI : 0) |
                    (reads ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  sqlite3* handle = nullptr;
  const int result =
      sqlite3_open_v2((is_immutable ? ImmutableUri(path) : path).c_str(), &handle, flags, locking);
  std::unique_ptr<SqliteConnection> connection(new SqliteConnection(handle));
  if (result != SQLITE_OK) {
    return Error(absl::StatusCode::kFailedPrecondition, "cannot open the database {}: {}", path,
                 sqlite3_errstr(result));
  }
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  // The log's index then keeps its room on the disk between one server and the next.
  int persists = 1;
  sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persists);
  sqlite3_create_function(handle, "checksum_of", -1, SQLITE_UTF8, nullptr, ChecksumOfArguments,
                          nullptr, nullptr);
  if (is_alone) RB_RETURN_IF_ERROR(connection->RunScript("PRAGMA locking_mode = EXCLUSIVE"));
  return connection;
}

SqliteConnection::~SqliteConnection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

absl::Status SqliteConnection::Send(const char* sql, std::span<const SqlValue> values) {
  return Step(sql, values, [](const SqlRow&) { return absl::OkStatus(); });
}

absl::StatusOr<int64_t> SqliteConnection::Change(const char* sql, Values values) {
  RB_RETURN_IF_ERROR(Send(sql, values));
  return sqlite3_changes64(handle_);
}

absl::Status SqliteConnection::QueryEach(const char* sql, std::span<const int64_t> keys,
                                         RowVisitor visit) {
  for (const int64_t key : keys) RB_RETURN_IF_ERROR(Query(sql, {key}, visit));
  return absl::OkStatus();
}

absl::Status SqliteConnection::RunScript(const char* sql) {
  errno = 0;
  const bool ok = sqlite3_exec(handle_, sql, nullptr, nullptr, nullptr) == SQLITE_OK;
  return ok ? absl::OkStatus() : LastError();
}

absl::Status SqliteConnection::InTransaction(const char* begin,
                                             absl::FunctionRef<absl::Status()> body) {
  RB_RETURN_IF_ERROR(Run(begin));
  // After some errors SQLite has already rolled back.
  const absl::Cleanup roll_back = [&] {
    if (sqlite3_get_autocommit(handle_) == 0) Run("ROLLBACK").IgnoreError();
  };
  RB_RETURN_IF_ERROR(body());
  return Run("COMMIT");
}

void SqliteConnection::EmptyLog() {
  sqlite3_busy_timeout(handle_, 50);
  sqlite3_wal_checkpoint_v2(handle_, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(handle_, kBusyMilliseconds);
}

absl::Status SqliteConnection::Step(const char* sql, std::span<const SqlValue> values,
                                    RowVisitor visit) {
  sqlite3_stmt*& cached = statements_[sql];
  if (cached == nullptr && sqlite3_prepare_v2(handle_, sql, -1, &cached, nullptr) != SQLITE_OK) {
    return LastError();
  }
  sqlite3_stmt* const statement = cached;
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  int index = 0;
  for (const SqlValue& value : values) {
    if (Bind(statement, ++index, value) != SQLITE_OK) return LastError();
  }
  int result = SQLITE_OK;
  errno = 0;
  while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
    RB_RETURN_IF_ERROR(visit(SqliteRow(statement)));
  }
  return result == SQLITE_DONE ? absl::OkStatus() : LastError();
}

absl::Status SqliteConnection::LastError() const {
  const int code = sqlite3_errcode(handle_);
  // sqlite3_system_errno is not set when it is a commit that fails.
  const int cause = code == SQLITE_IOERR ? errno : 0;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
    return DiskIsFull();
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) return Damaged("the database's file");
  if (code == SQLITE_BUSY) {
    return absl::FailedPreconditionError(
        "another process has locked the database. A server does so if it was started on a full "
        "disk; stop it, or start it again once there is room");
  }
  return Error(absl::StatusCode::kInternal, "the database failed: {}", sqlite3_errmsg(handle_));
}

}  // namespace rankbound::server
