#ifndef RANKBOUND_SERVER_STORE_POSTGRES_POOL_H_
#define RANKBOUND_SERVER_STORE_POSTGRES_POOL_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "server/store/postgres/connection.h"
#include "server/store/sql/database.h"

namespace rankbound::server {

inline constexpr char kBeginReading[] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
inline constexpr char kBeginWriting[] = "BEGIN ISOLATION LEVEL READ COMMITTED";

// Tells a database that is frozen from a statement that is slow. The renewals of the lease set it,
// since they wait for no lock and no disk.
struct DatabasePulse {
  std::atomic<bool> has_stopped = false;
};

// Up to a number of connections, which are opened when needed, and given out in the order in which
// they were asked for. While the database or a pooler grants no more, callers share those that are
// open. Thread-safe.
class PostgresPool {
 public:
  // With a `pulse`, nobody waits for a database that is frozen, and callers wait a few seconds for
  // one that restarts. Without, it is the pool that takes the pulse: it waits for no restart, and
  // for each answer only as long as kLongestSilence.
  PostgresPool(PostgresAddress address, int most, const DatabasePulse* pulse)
      : address_(std::move(address)), most_(most), pulse_(pulse) {}

  // It goes back to the pool when it is destroyed, and the pool must outlive it.
  absl::StatusOr<std::shared_ptr<PostgresConnection>> Take();

  // Runs `begin`, then `transaction`, and commits or rolls back.
  absl::Status InTransaction(const char* begin, Database::Transaction transaction);

  // Closes the connections that have been idle for a few seconds, but for the last one. UNAVAILABLE
  // while callers fail because not even one can be opened.
  absl::Status Tend();

 private:
  using Clock = std::chrono::steady_clock;
  struct Idle {
    std::unique_ptr<PostgresConnection> connection;
    Clock::time_point since;
  };
  // Of the attempts to connect since the last that succeeded.
  struct Failures {
    absl::Status last;
    Clock::time_point first_began;
    Clock::time_point last_ended;
    bool had_others = false;  // Whether connections were open at the last.
  };

  bool PulseHasStopped() const { return pulse_ != nullptr && pulse_->has_stopped; }
  absl::StatusOr<std::unique_ptr<PostgresConnection>> AwaitIdleOrNew();
  // Null if the newest no longer works.
  std::unique_ptr<PostgresConnection> TakeIdle() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool MayOpen() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Null if it fails. It lets go of the lock meanwhile.
  std::unique_ptr<PostgresConnection> Open() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Whether there is no connection, and an attempt that ended after `time` has used up the
  // patience.
  bool HasFailedSince(Clock::time_point time) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void PutBack(std::unique_ptr<PostgresConnection> connection);

  const PostgresAddress address_;
  const int most_;
  const DatabasePulse* const pulse_;

  Mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Clock::time_point> arrivals_ ABSL_GUARDED_BY(mutex_);  // Of those who wait.
  std::vector<Idle> idle_ ABSL_GUARDED_BY(mutex_);                 // The longest idle first.
  int in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  bool is_opening_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<Failures> failures_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_POSTGRES_POOL_H_
