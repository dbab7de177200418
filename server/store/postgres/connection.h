#ifndef RANKBOUND_SERVER_STORE_POSTGRES_CONNECTION_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_CONNECTION_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/postgres/address.h"
#include "server/store/sql/connection.h"

struct pg_conn;
struct pg_result;

namespace rankbound::server {

// A database that has not answered a trivial statement for this long is taken to be frozen.
inline constexpr std::chrono::seconds kLongestSilence(10);

absl::Status DatabaseIsSilent();

// Sends statements without waiting for the answers to earlier ones, so that a batch of thousands
// costs a few round trips.
class PostgresConnection final : public Connection {
 public:
  // Asked twice a second while the database keeps a statement waiting, with how long that has been.
  using GivesUp = std::function<bool(std::chrono::steady_clock::duration silence)>;

  // Once it is let in, it waits for the first answers until it `gives_up`, or for kLongestSilence.
  static absl::StatusOr<std::unique_ptr<PostgresConnection>> Open(
      const PostgresAddress& address, const GivesUp& gives_up = nullptr);
  ~PostgresConnection() override;

  // In any case it gives up after a minute.
  void GiveUpWhen(GivesUp gives_up) { gives_up_ = std::move(gives_up); }

  int64_t epoch() const override { return epoch_; }

  absl::Status Send(const char* sql, std::span<const SqlValue> values) override;
  absl::StatusOr<int64_t> Change(const char* sql, Values values) override;
  absl::Status Query(const char* sql, Values values, RowVisitor visit) override;
  absl::Status QueryEach(const char* sql, std::span<const int64_t> keys, RowVisitor visit) override;

  // Runs a statement, and waits for it and for all before it.
  absl::Status Finish(const char* sql) { return Change(sql, {}).status(); }
  // Several statements, divided by semicolons.
  absl::Status RunScript(std::string_view script);

  // False after any failure of the database, and once it has hung up.
  bool CanBeUsedAgain() const;

 private:
  explicit PostgresConnection(pg_conn* handle) : handle_(handle) {}

  absl::Status Enqueue(const char* sql, std::span<const SqlValue> values);
  // Waits for all that was sent. The rows of the last `queries` statements go to `visit`.
  absl::Status Await(size_t queries, RowVisitor visit);
  absl::Status AwaitSilently() {
    return Await(0, [](const SqlRow&) { return absl::OkStatus(); });
  }
  // Sends all that libpq holds back.
  absl::Status Flush();
  // Until the socket is ready for one of `events`. Then it takes in what has come.
  absl::Status AwaitSocket(int16_t events);
  // Null at the end of a statement's results.
  absl::StatusOr<std::shared_ptr<pg_result>> NextResult();
  absl::Status Fail(const pg_result* result);

  pg_conn* handle_;
  absl::flat_hash_map<const void*, std::string> statement_names_;
  GivesUp gives_up_;
  size_t unanswered_ = 0;
  size_t unflushed_bytes_ = 0;
  int64_t epoch_ = 0;
  int64_t changed_rows_ = 0;
  bool has_failed_ = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_CONNECTION_H_
