#include "server/store/sqlite/connection.h"

#include <sqlite3.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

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

}  // namespace

int64_t SqlRow::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view SqlRow::String(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (data == nullptr) return "";
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const std::string& path, Mode mode) {
  const int access =
      mode == Mode::kReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* handle = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &handle, access | SQLITE_OPEN_NOMUTEX, nullptr);
  std::unique_ptr<Connection> connection(new Connection(handle));
  if (result != SQLITE_OK) {
    return Error(absl::StatusCode::kFailedPrecondition, "cannot open the database {}: {}", path,
                 sqlite3_errstr(result));
  }
  sqlite3_busy_timeout(handle, 10'000);
  return connection;
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

absl::Status Connection::RunScript(const char* sql) {
  const bool ok = sqlite3_exec(handle_, sql, nullptr, nullptr, nullptr) == SQLITE_OK;
  return ok ? absl::OkStatus() : LastError();
}

absl::Status Connection::Run(const char* sql, Values values) {
  return Query(sql, values, [](const SqlRow&) { return absl::OkStatus(); });
}

absl::Status Connection::Query(const char* sql, Values values,
                               absl::FunctionRef<absl::Status(const SqlRow&)> visit) {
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
    RB_RETURN_IF_ERROR(visit(SqlRow(statement)));
  }
  return result == SQLITE_DONE ? absl::OkStatus() : LastError();
}

absl::StatusOr<int64_t> Connection::QueryInteger(const char* sql, Values values) {
  int64_t integer = 0;
  RB_RETURN_IF_ERROR(Query(sql, values, [&](const SqlRow& row) {
    integer = row.Integer(0);
    return absl::OkStatus();
  }));
  return integer;
}

absl::StatusOr<std::optional<std::string>> Connection::QueryCell(const char* sql, Values values) {
  std::optional<std::string> cell;
  RB_RETURN_IF_ERROR(Query(sql, values, [&](const SqlRow& row) {
    cell = row.String(0);
    return absl::OkStatus();
  }));
  return cell;
}

int64_t Connection::ChangedRows() const { return sqlite3_changes64(handle_); }

bool Connection::InTransaction() const { return sqlite3_get_autocommit(handle_) == 0; }

absl::Status Connection::LastError() const {
  const int code = sqlite3_errcode(handle_);
  // sqlite3_system_errno is not set when it is a commit that fails.
  const int cause = code == SQLITE_IOERR ? errno : 0;
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
    return ResourceExhausted(
        "the server's disk is full, so this change was not stored; everything acknowledged "
        "earlier is safe. Free some space and send it again");
  }
  const bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
  return Error(damaged ? absl::StatusCode::kDataLoss : absl::StatusCode::kInternal,
               "the database failed: {}", sqlite3_errmsg(handle_));
}

}  // namespace rankbound::server
