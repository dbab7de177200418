#include "server/inprocess/gated_store.h"

#include <utility>

#include "core/base/mutex.h"
#include "core/base/status.h"
#include "server/store/sql/database.h"
#include "server/store/sqlite/database.h"

namespace rankbound::server {
namespace {

Mutex gate;

class GatedDatabase final : public Database {
 public:
  explicit GatedDatabase(std::unique_ptr<Database> inner) : inner_(std::move(inner)) {}

  absl::Status Read(Transaction transaction) override {
    const MutexLock lock(gate);
    return inner_->Read(transaction);
  }
  absl::Status Write(Transaction transaction, Writing writing) override {
    const MutexLock lock(gate);
    return inner_->Write(transaction, writing);
  }

  bool is_shared() const override { return false; }
  absl::Status CheckStructure() override { return inner_->CheckStructure(); }
  LeaseStore& leases() override { return inner_->leases(); }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) override {
    return inner_->TakeTurn(name, waits);
  }

 private:
  std::unique_ptr<Database> inner_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> GatedStore() {
  const MutexLock lock(gate);
  RB_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, SqliteDatabase::InMemory());
  return StoreOn(std::make_unique<GatedDatabase>(std::move(database)));
}

void CloseStoreGate() ABSL_NO_THREAD_SAFETY_ANALYSIS { gate.lock(); }

void OpenStoreGate() ABSL_NO_THREAD_SAFETY_ANALYSIS { gate.unlock(); }

}  // namespace rankbound::server
