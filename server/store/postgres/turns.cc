#include "server/store/postgres/turns.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/base/status.h"

namespace rankbound::server {

// Once the turn is taken, only Prolong() uses the connection, until the last owner lets go.
struct PostgresTurns::Held {
  explicit Held(std::shared_ptr<PostgresConnection> connection)
      : connection(std::move(connection)) {}
  ~Held() { connection->Finish("COMMIT").IgnoreError(); }

  const std::shared_ptr<PostgresConnection> connection;
  std::chrono::steady_clock::time_point last_used;
};

absl::StatusOr<std::shared_ptr<void>> PostgresTurns::Take(std::string_view name, bool waits) {
  RB_ASSIGN_OR_RETURN(const auto connection, pool_.Take());
  const auto turn = std::make_shared<Held>(connection);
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
  turn->last_used = std::chrono::steady_clock::now();
  const MutexLock lock(mutex_);
  held_.remove_if([](const std::weak_ptr<Held>& each) { return each.expired(); });
  held_.push_back(turn);
  return turn;
}

void PostgresTurns::Prolong() {
  const auto now = std::chrono::steady_clock::now();
  std::vector<std::shared_ptr<Held>> turns;
  {
    const MutexLock lock(mutex_);
    for (const std::weak_ptr<Held>& each : held_) turns.push_back(each.lock());
  }
  for (const std::shared_ptr<Held>& turn : turns) {
    if (turn == nullptr || now < turn->last_used + std::chrono::seconds(1)) continue;
    turn->last_used = now;
    turn->connection->Finish("SELECT 1").IgnoreError();
  }
}

}  // namespace rankbound::server
