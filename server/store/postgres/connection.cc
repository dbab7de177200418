#include "server/store/postgres/connection.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "server/store/errors.h"

namespace rankbound::server {
namespace {

constexpr size_t kMostUnanswered = 512;
constexpr size_t kMostUnflushedBytes = 64 << 10;

// Every query has an index, which the plans that were made while a table was small would not use.
// The time-outs end the locks of a replica that is frozen or cut off.
constexpr char kSessionSettings[] = R"sql(
  SET application_name = 'rankbound';
  SET enable_seqscan = off;
  SET jit = off;
  SET idle_in_transaction_session_timeout = '15s';
  SET lock_timeout = '45s';
  SET tcp_keepalives_idle = 5;
  SET tcp_keepalives_interval = 2;
  SET tcp_keepalives_count = 3;
  SET tcp_user_timeout = 15000;
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
)sql";

class PostgresRow final : public SqlRow {
 public:
  PostgresRow(const PGresult* result, int row) : result_(result), row_(row) {}

  bool IsNull(int column) const override { return PQgetisnull(result_, row_, column) == 1; }
  // Its highest byte comes first.
  int64_t Integer(int column) const override {
    uint64_t value = 0;
    for (const unsigned char byte : String(column)) value = value << 8 | byte;
    return static_cast<int64_t>(value);
  }
  std::string_view String(int column) const override {
    return {PQgetvalue(result_, row_, column),
            static_cast<size_t>(PQgetlength(result_, row_, column))};
  }

 private:
  const PGresult* result_;
  int row_;
};

// Values in PostgreSQL's binary form. Strings take the type of the column that they meet.
struct Parameters {
  static constexpr size_t kMost = 8;

  explicit Parameters(std::span<const SqlValue> values) : count(static_cast<int>(values.size())) {
    constexpr Oid kBigint = 20;
    formats.fill(1);
    for (size_t at = 0; at < values.size(); ++at) {
      std::string_view bytes;
      if (const auto* integer = std::get_if<int64_t>(&values[at])) {
        types.at(at) = kBigint;
        integers.at(at) = htobe64(*integer);
        bytes = {reinterpret_cast<const char*>(&integers[at]), sizeof(uint64_t)};
      } else if (const auto* text = std::get_if<std::string_view>(&values[at])) {
        bytes = *text;
      } else if (const auto* blob = std::get_if<Bytes>(&values[at])) {
        bytes = blob->view;
      } else {
        continue;
      }
      data.at(at) = bytes.empty() ? "" : bytes.data();
      lengths.at(at) = static_cast<int>(bytes.size());
    }
  }

  const int count;
  std::array<uint64_t, kMost> integers = {};
  std::array<Oid, kMost> types = {};
  std::array<const char*, kMost> data = {};
  std::array<int, kMost> lengths = {};
  std::array<int, kMost> formats = {};
};

std::string FirstLineOf(const char* message) {
  const std::string_view text = message == nullptr ? "" : message;
  return std::string(text.substr(0, text.find('\n')));
}

// libpq gives each host that it tried a line, and indents its advice below that.
std::string CausesIn(const char* message) {
  std::vector<std::string> lines = absl::StrSplit(message, '\n', absl::SkipWhitespace());
  std::erase_if(lines, [](const std::string& line) { return line.starts_with('\t'); });
  return absl::StrJoin(lines, "; ");
}

absl::Status DatabaseIsAway(std::string_view why) {
  return Error(absl::StatusCode::kUnavailable, "the server cannot reach its database: {}", why);
}

// `code` is PostgreSQL's SQLSTATE.
absl::Status StatusOfCode(std::string_view code, const std::string& message) {
  if (code == "53100") return DiskIsFull();
  if (code == "XX001" || code == "XX002") return Damaged("the database");
  if (code == "22021") return InvalidArgument("a name holds a character that cannot be stored");
  if (code == "42501" || code == "42P07" || code == "3F000") {
    return Error(
        absl::StatusCode::kFailedPrecondition,
        "the database refused: {}; give rankbound a database or a schema that its user owns",
        message);
  }
  // A lost connection, a standby, a time-out, a deadlock, a shortage, a lock or a shutdown.
  for (const std::string_view passing : {"08", "25006", "25P03", "40", "53", "55P03", "57"}) {
    if (code.starts_with(passing)) return DatabaseIsAway(message);
  }
  return Error(absl::StatusCode::kInternal, "the database failed: {}", message);
}

}  // namespace

absl::Status DatabaseIsSilent() { return DatabaseIsAway("it has stopped answering"); }

absl::StatusOr<std::unique_ptr<PostgresConnection>> PostgresConnection::Open(
    const PostgresAddress& address, const GivesUp& gives_up) {
  // The URL comes last, so that it can override these.
  const std::array<const char*, 8> keys = {"connect_timeout",
                                           "keepalives_idle",
                                           "keepalives_interval",
                                           "keepalives_count",
                                           "tcp_user_timeout",
                                           "target_session_attrs",
                                           "dbname"};
  const std::array<const char*, 8> values = {
      "5", "5", "2", "3", "15000", "read-write", address.url().c_str()};
  PGconn* const handle = PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1);
  std::unique_ptr<PostgresConnection> connection(new PostgresConnection(handle));
  if (PQstatus(handle) != CONNECTION_OK) return DatabaseIsAway(CausesIn(PQerrorMessage(handle)));
  PQsetNoticeProcessor(handle, [](void*, const char*) {}, nullptr);
  if (PQenterPipelineMode(handle) != 1 || PQsetnonblocking(handle, 1) != 0)
    return connection->Fail(nullptr);
  connection->GiveUpWhen([&](std::chrono::steady_clock::duration silence) {
    return silence >= kLongestSilence || (gives_up != nullptr && gives_up(silence));
  });
  const absl::Status first_answer = connection->RunScript(kSessionSettings);
  if (first_answer == DatabaseIsSilent()) {
    return DatabaseIsAway(
        "it let a connection in, and did not answer on it. If a pooler is in between, its pool may "
        "be too small for the --database-connections of all replicas");
  }
  RB_RETURN_IF_ERROR(first_answer);
  RB_ASSIGN_OR_RETURN(connection->epoch_,
                      connection->QueryInteger(
                          "SELECT (extract(epoch FROM pg_postmaster_start_time()) * 1e6)::bigint"));
  connection->GiveUpWhen(nullptr);
  return connection;
}

PostgresConnection::~PostgresConnection() { PQfinish(handle_); }

absl::Status PostgresConnection::Send(const char* sql, std::span<const SqlValue> values) {
  RB_RETURN_IF_ERROR(Enqueue(sql, values));
  return unanswered_ < kMostUnanswered ? absl::OkStatus() : AwaitSilently();
}

absl::StatusOr<int64_t> PostgresConnection::Change(const char* sql, Values values) {
  RB_RETURN_IF_ERROR(Enqueue(sql, values));
  RB_RETURN_IF_ERROR(AwaitSilently());
  return changed_rows_;
}

absl::Status PostgresConnection::Query(const char* sql, Values values, RowVisitor visit) {
  RB_RETURN_IF_ERROR(Enqueue(sql, values));
  return Await(1, visit);
}

absl::Status PostgresConnection::QueryEach(const char* sql, std::span<const int64_t> keys,
                                           RowVisitor visit) {
  for (size_t begin = 0; begin < keys.size(); begin += kMostUnanswered) {
    const auto some = keys.subspan(begin, std::min(kMostUnanswered, keys.size() - begin));
    for (const SqlValue key : some) RB_RETURN_IF_ERROR(Enqueue(sql, {&key, 1}));
    RB_RETURN_IF_ERROR(Await(some.size(), visit));
  }
  return absl::OkStatus();
}

absl::Status PostgresConnection::RunScript(std::string_view script) {
  const std::vector<std::string> statements =
      absl::StrSplit(std::string(script), ';', absl::SkipWhitespace());
  for (const std::string& statement : statements) {
    if (PQsendQueryParams(handle_, statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 1) !=
        1)
      return Fail(nullptr);
    ++unanswered_;
  }
  return AwaitSilently();
}

bool PostgresConnection::CanBeUsedAgain() const {
  // Between transactions the database only speaks to say goodbye.
  pollfd socket = {.fd = PQsocket(handle_), .events = POLLIN};
  return !has_failed_ && unanswered_ == 0 && PQtransactionStatus(handle_) == PQTRANS_IDLE &&
         poll(&socket, 1, 0) == 0;
}

absl::Status PostgresConnection::Enqueue(const char* sql, std::span<const SqlValue> values) {
  if (has_failed_) return DatabaseIsAway("the connection has failed");
  const Parameters parameters(values);
  std::string& name = statement_names_[sql];
  if (name.empty()) {
    name = fmt::format("s{}", statement_names_.size());
    const std::string text = absl::StrReplaceAll(sql, {{"?", "$"}});
    if (PQsendPrepare(handle_, name.c_str(), text.c_str(), parameters.count,
                      parameters.types.data()) != 1)
      return Fail(nullptr);
    ++unanswered_;
  }
  if (PQsendQueryPrepared(handle_, name.c_str(), parameters.count, parameters.data.data(),
                          parameters.lengths.data(), parameters.formats.data(),
                          /*resultFormat=*/1) != 1) {
    return Fail(nullptr);
  }
  ++unanswered_;
  for (const int length : parameters.lengths) unflushed_bytes_ += length;
  return unflushed_bytes_ < kMostUnflushedBytes ? absl::OkStatus() : Flush();
}

absl::Status PostgresConnection::Await(size_t queries, RowVisitor visit) {
  if (has_failed_) return DatabaseIsAway("the connection has failed");
  if (PQpipelineSync(handle_) != 1) return Fail(nullptr);
  RB_RETURN_IF_ERROR(Flush());
  // A visitor that fails or throws leaves answers unread.
  has_failed_ = true;
  for (; unanswered_ > 0; --unanswered_) {
    const bool has_rows = unanswered_ <= queries;
    // So that a large result is never in memory as a whole.
    if (has_rows) PQsetSingleRowMode(handle_);
    while (true) {
      RB_ASSIGN_OR_RETURN(const auto result, NextResult());
      if (result == nullptr) break;
      const ExecStatusType kind = PQresultStatus(result.get());
      if (kind != PGRES_COMMAND_OK && kind != PGRES_TUPLES_OK && kind != PGRES_SINGLE_TUPLE)
        return Fail(result.get());
      changed_rows_ = std::atoll(PQcmdTuples(result.get()));
      for (int row = 0; has_rows && row < PQntuples(result.get()); ++row) {
        RB_RETURN_IF_ERROR(visit(PostgresRow(result.get(), row)));
      }
    }
  }
  RB_ASSIGN_OR_RETURN(const auto end, NextResult());
  if (PQresultStatus(end.get()) != PGRES_PIPELINE_SYNC) return Fail(end.get());
  has_failed_ = false;
  return absl::OkStatus();
}

absl::Status PostgresConnection::Flush() {
  unflushed_bytes_ = 0;
  int left = 0;
  while ((left = PQflush(handle_)) == 1) RB_RETURN_IF_ERROR(AwaitSocket(POLLIN | POLLOUT));
  return left == 0 ? absl::OkStatus() : Fail(nullptr);
}

absl::Status PostgresConnection::AwaitSocket(int16_t events) {
  constexpr std::chrono::milliseconds kStep(500);
  pollfd socket = {.fd = PQsocket(handle_), .events = events};
  // Counted in steps, so that a pause of this process is not held against the database.
  for (auto silence = kStep; poll(&socket, 1, kStep.count()) == 0; silence += kStep) {
    if (silence < std::chrono::minutes(1) && (gives_up_ == nullptr || !gives_up_(silence)))
      continue;
    has_failed_ = true;
    return DatabaseIsSilent();
  }
  return PQconsumeInput(handle_) == 1 ? absl::OkStatus() : Fail(nullptr);
}

absl::StatusOr<std::shared_ptr<pg_result>> PostgresConnection::NextResult() {
  while (PQisBusy(handle_) == 1) RB_RETURN_IF_ERROR(AwaitSocket(POLLIN));
  return std::shared_ptr<PGresult>(PQgetResult(handle_), PQclear);
}

absl::Status PostgresConnection::Fail(const pg_result* result) {
  has_failed_ = true;
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  if (code == nullptr) return DatabaseIsAway(FirstLineOf(PQerrorMessage(handle_)));
  return StatusOfCode(code, FirstLineOf(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY)));
}

}  // namespace rankbound::server
