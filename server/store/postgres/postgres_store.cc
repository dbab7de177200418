#include "server/store/postgres/postgres_store.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/postgres/leases.h"
#include "server/store/postgres/pool.h"
#include "server/store/postgres/schema.h"
#include "server/store/postgres/turns.h"
#include "server/store/sql/copy_tables.h"
#include "server/store/sql/database.h"
#include "server/store/sqlite/database.h"
#include "server/store/sqlite/files.h"

namespace rankbound::server {
namespace {

class PostgresDatabase final : public Database {
 public:
  // Of the connections, one is for the lease, and the turns get the smaller half of the rest.
  PostgresDatabase(const PostgresAddress& address, const PostgresOptions& options)
      : pool_(address, options.connections / 2, &pulse_),
        turns_(address, (options.connections - 1) / 2, pulse_),
        leases_(address, options.lease, pulse_, [this] { return TendConnections(); }) {}

  // Opens one connection of each kind, which is all that the store needs to make progress.
  absl::Status Start() {
    RB_RETURN_IF_ERROR(leases_.Renew());
    RB_RETURN_IF_ERROR(pool_.Take().status());
    return turns_.pool().Take().status();
  }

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
    return turns_.Take(name, waits);
  }

 private:
  absl::Status TendConnections() {
    turns_.Prolong();
    absl::Status status = pool_.Tend();
    status.Update(turns_.pool().Tend());
    return status;
  }

  DatabasePulse pulse_;
  PostgresPool pool_;
  PostgresTurns turns_;
  PostgresLeases leases_;
};

class PostgresTables final : public StoreLocation {
 public:
  PostgresTables(PostgresAddress address, const PostgresOptions& options)
      : address_(std::move(address)), options_(options) {}

  std::string Description() const override { return address_.description(); }

  absl::StatusOr<std::unique_ptr<Store>> Open() const override {
    RB_RETURN_IF_ERROR(InLongTransaction(kBeginWriting, CreateTables));
    auto database = std::make_unique<PostgresDatabase>(address_, options_);
    RB_RETURN_IF_ERROR(database->Start());
    return StoreOn(std::move(database));
  }

  absl::StatusOr<std::unique_ptr<Store>> OpenToRead() const override {
    RB_RETURN_IF_ERROR(InLongTransaction(
        kBeginReading, [&](PostgresConnection& connection) { return CheckHasTables(connection); }));
    return StoreOn(std::make_unique<PostgresDatabase>(address_, options_));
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
  const PostgresOptions options_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<StoreLocation>> PostgresLocation(const std::string& url,
                                                                const PostgresOptions& options) {
  RB_ASSIGN_OR_RETURN(PostgresAddress address, PostgresAddress::Parse(url));
  return std::make_unique<PostgresTables>(std::move(address), options);
}

}  // namespace rankbound::server
