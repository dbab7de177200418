#ifndef RANKBOUND_SERVER_STORE_POSTGRES_TURNS_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_TURNS_H_

#include <chrono>
#include <list>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "server/store/postgres/pool.h"

namespace rankbound::server {

// A turn is an advisory lock in a transaction, which the database ends if it stays idle. Turns have
// a pool of their own, since whoever has one needs another connection to use it. Thread-safe.
class PostgresTurns {
 public:
  PostgresTurns(const PostgresAddress& address, int most, DatabasePulse& pulse)
      : pool_(address, most, &pulse) {}

  // As MonitorStore::TakeTurn.
  absl::StatusOr<std::shared_ptr<void>> Take(std::string_view name, bool waits);

  // Have one thread call it every second or so. A process that works then keeps its turns, however
  // long that takes, and one that is frozen loses them.
  void Prolong();

  PostgresPool& pool() { return pool_; }

 private:
  struct Held;

  PostgresPool pool_;
  Mutex mutex_;
  std::list<std::weak_ptr<Held>> held_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_TURNS_H_
