#ifndef RANKBOUND_SERVER_STORE_POSTGRES_LEASES_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_LEASES_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/lease_store.h"
#include "server/store/postgres/pool.h"

namespace rankbound::server {

// The tables `processes` and `claims`, by the database's clock. They have a connection of their
// own, so that a busy replica is not taken for dead.
class PostgresLeases final : public LeaseStore {
 public:
  // A renewal that succeeds ends with `after_renewal`, and has its result.
  PostgresLeases(const PostgresAddress& address, std::chrono::milliseconds lease,
                 DatabasePulse& pulse, std::function<absl::Status()> after_renewal)
      : pool_(address, 1, /*pulse=*/nullptr),
        lease_(lease),
        pulse_(pulse),
        after_renewal_(std::move(after_renewal)) {}
  // Lets others take over at once.
  ~PostgresLeases() override;

  int64_t process() const override { return process_; }
  absl::Status Renew() override;
  absl::StatusOr<std::vector<int64_t>> LivingProcesses() override;
  absl::StatusOr<bool> Claim(std::string_view task) override;
  absl::Status Release(std::string_view task) override;

 private:
  // It does not wait for the disk: a lease or a claim that is lost only wastes work.
  absl::Status Run(Database::Transaction transaction);
  // The same, without trying a database that is frozen.
  absl::Status RunIfAlive(Database::Transaction transaction) {
    return pulse_.has_stopped ? DatabaseIsSilent() : Run(transaction);
  }

  PostgresPool pool_;
  const std::chrono::milliseconds lease_;
  DatabasePulse& pulse_;
  const std::function<absl::Status()> after_renewal_;
  const int64_t process_ = RandomPositiveId();
  std::atomic<bool> was_renewed_ = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_LEASES_H_
