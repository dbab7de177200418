#include "server/store/sql/stateless_store.h"

#include "server/store/sql/database.h"

namespace rankbound::server {
namespace {

class NoDatabase final : public Database {
  absl::Status CheckStateful() const override {
    return absl::FailedPreconditionError(
        "this server runs with --stateless and only evaluates; data sets, runs, models and "
        "monitors need one that runs with --data or --database");
  }
  absl::Status Read(Transaction) override { return CheckStateful(); }
  absl::Status Write(Transaction, Writing) override { return CheckStateful(); }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view, bool) override {
    return CheckStateful();
  }

  bool is_shared() const override { return false; }
  absl::Status CheckStructure() override { return absl::OkStatus(); }
  LeaseStore& leases() override { return leases_; }

  SoleOwner leases_;
};

}  // namespace

std::unique_ptr<Store> StatelessStore() { return *StoreOn(std::make_unique<NoDatabase>()); }

}  // namespace rankbound::server
