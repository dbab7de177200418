#include "server/store/postgres/postgres_store.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/postgres/leases.h"
#include "server/store/postgres/schema.h"
#include "server/store/sql/copy_tables.h"
#include "server/store/sql/database.h"
#include "server/store/sqlite/database.h"
#include "server/store/sqlite/files.h"

namespace rankbound::server {
namespace {

class PostgresDatabase final : public Database {
 public:
  PostgresDatabase(const PostgresAddress& address, std::chrono::milliseconds lease)
      : pool_(address, kConnectionsOfAKind, kPatience),
        turns_(address, kConnectionsOfAKind, kPatience),
        leases_(address, lease) {}

  absl::Status Read(Transaction transaction) override {
    return pool_.InTransaction(kBeginReading, transaction);
  }

  absl::Status Write(Transaction transaction, Writing writing) override {
    return pool_.InTransaction(kBeginWriting, [&](Connection& connection) {
      if (writing == Writing::kDeferred || writing == Writing::kClearing) {
        RB_RETURN_IF_ERROR(connection.Run("SET LOCAL synchronous_commit = off"));
      }
      return transaction(connection);
    });
  }

  bool is_shared() const override { return true; }
  // That takes PostgreSQL's own pg_amcheck, and more rights than this user needs.
  absl::Status CheckStructure() override { return absl::OkStatus(); }
  LeaseStore& leases() override { return leases_; }

  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) override {
    RB_ASSIGN_OR_RETURN(const auto connection, turns_.Take());
    const std::shared_ptr<void> turn(
        nullptr, [connection](void*) { connection->Finish("COMMIT").IgnoreError(); });
    RB_RETURN_IF_ERROR(connection->Run(kBeginWriting));
    RB_ASSIGN_OR_RETURN(
        const int64_t granted,
        connection->QueryInteger(
            waits ? "SELECT 1 FROM pg_advisory_xact_lock(hashtextextended(current_schema() || "
                    "?1::text, 0))"
                  : "SELECT pg_try_advisory_xact_lock(hashtextextended(current_schema() || "
                    "?1::text, 0))",
            {name}));
    if (granted == 0) return absl::AlreadyExistsError("another replica has the turn");
    return turn;
  }

 private:
  static constexpr int kConnectionsOfAKind = 8;
  // Long enough for the database to restart.
  static constexpr std::chrono::seconds kPatience{5};

  PostgresPool pool_;
  // Apart, since whoever has a turn needs another connection to use it.
  PostgresPool turns_;
  PostgresLeases leases_;
};

class PostgresTables final : public StoreLocation {
 public:
  PostgresTables(PostgresAddress address, std::chrono::milliseconds lease)
      : address_(std::move(address)), lease_(lease) {}

  std::string Description() const override { return address_.description(); }

  absl::StatusOr<std::unique_ptr<Store>> Open() const override {
    RB_RETURN_IF_ERROR(InLongTransaction(kBeginWriting, CreateTables));
    auto database = std::make_unique<PostgresDatabase>(address_, lease_);
    RB_RETURN_IF_ERROR(database->leases().Renew());
    return StoreOn(std::move(database));
  }

  absl::StatusOr<std::unique_ptr<Store>> OpenToRead() const override {
    RB_RETURN_IF_ERROR(InLongTransaction(
        kBeginReading, [&](PostgresConnection& connection) { return CheckHasTables(connection); }));
    return StoreOn(std::make_unique<PostgresDatabase>(address_, lease_));
  }

  absl::Status Backup(const std::string& file) const override {
    return WriteNewFile(file, [&](const std::string& partial) {
      return InLongTransaction(kBeginReading, [&](PostgresConnection& source) {
        RB_RETURN_IF_ERROR(CheckHasTables(source));
        return FillNewDatabase(
            partial, [&](Connection& target) { return CopyTables(source, target, file); });
      });
    });
  }

  absl::Status Restore(const std::string& file) const override {
    RB_ASSIGN_OR_RETURN(const auto backup, SqliteDatabase::OpenToRead(file));
    return InLongTransaction(kBeginWriting, [&](PostgresConnection& target) {
      RB_RETURN_IF_ERROR(CreateTables(target));
      RB_RETURN_IF_ERROR(LockTables(target));
      RB_RETURN_IF_ERROR(backup->Read(
          [&](Connection& source) { return CopyTables(source, target, Description()); }));
      return AdvanceSequences(target);
    });
  }

 private:
  // On a connection of its own, whose end rolls back what has failed.
  absl::Status InLongTransaction(
      const char* begin, absl::FunctionRef<absl::Status(PostgresConnection&)> transaction) const {
    RB_ASSIGN_OR_RETURN(const auto connection, PostgresConnection::Open(address_));
    RB_RETURN_IF_ERROR(connection->RunScript(
        "SET application_name = 'rankbound copy'; SET idle_in_transaction_session_timeout = 0; "
        "SET tcp_user_timeout = 0"));
    RB_RETURN_IF_ERROR(connection->Run(begin));
    RB_RETURN_IF_ERROR(transaction(*connection));
    return connection->Finish("COMMIT");
  }

  absl::Status CheckHasTables(PostgresConnection& connection) const {
    RB_ASSIGN_OR_RETURN(const int64_t version, VersionOfTables(connection));
    if (version > 0) return absl::OkStatus();
    return Error(absl::StatusCode::kFailedPrecondition, "{} holds no store of rankbound",
                 Description());
  }

  const PostgresAddress address_;
  const std::chrono::milliseconds lease_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<StoreLocation>> PostgresLocation(const std::string& url,
                                                                std::chrono::milliseconds lease) {
  RB_ASSIGN_OR_RETURN(PostgresAddress address, PostgresAddress::Parse(url));
  return std::make_unique<PostgresTables>(std::move(address), lease);
}

}  // namespace rankbound::server
