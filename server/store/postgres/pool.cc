#include "server/store/postgres/pool.h"

#include <new>

#include "core/base/status.h"

namespace rankbound::server {
namespace {

constexpr std::chrono::seconds kTimeToRestart(5);
constexpr std::chrono::seconds kLongestIdle(3);
constexpr std::chrono::milliseconds kPauseBetweenAttempts(100);

}  // namespace

absl::StatusOr<std::shared_ptr<PostgresConnection>> PostgresPool::Take() {
  RB_ASSIGN_OR_RETURN(auto connection, AwaitIdleOrNew());
  return std::shared_ptr<PostgresConnection>(
      connection.release(),
      [this](PostgresConnection* used) { PutBack(std::unique_ptr<PostgresConnection>(used)); });
}

absl::Status PostgresPool::InTransaction(const char* begin, Database::Transaction transaction) {
  RB_ASSIGN_OR_RETURN(const auto connection, Take());
  RB_RETURN_IF_ERROR(connection->Run(begin));
  absl::Status status = transaction(*connection);
  status.Update(connection->Finish(status.ok() ? "COMMIT" : "ROLLBACK"));
  return status;
}

absl::Status PostgresPool::Tend() {
  const MutexLock lock(mutex_);
  const auto now = Clock::now();
  while (!idle_.empty() && std::ssize(idle_) + in_use_ > 1 &&
         now > idle_.front().since + kLongestIdle) {
    idle_.erase(idle_.begin());
  }
  // Without callers nothing is tried, so an old failure says nothing.
  const bool is_starved =
      HasFailedSince(is_opening_ ? Clock::time_point::min() : now - kTimeToRestart);
  return is_starved ? failures_->last : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<PostgresConnection>> PostgresPool::AwaitIdleOrNew() {
  const auto arrival = Clock::now();
  const MutexLock lock(mutex_);
  auto place = arrivals_.insert(arrivals_.end(), arrival);
  std::unique_ptr<PostgresConnection> connection;
  absl::Status failure;
  while (connection == nullptr && failure.ok()) {
    const bool is_next = place == arrivals_.begin();
    if (PulseHasStopped()) {
      failure = DatabaseIsSilent();
    } else if (is_next && !idle_.empty()) {
      connection = TakeIdle();
    } else if (HasFailedSince(arrival)) {
      failure = failures_->last;
    } else if (Clock::now() > arrival + std::chrono::seconds(45)) {
      failure = absl::UnavailableError(
          "all the server's connections to its database are busy (the server's "
          "--database-connections)");
    } else if (is_next && MayOpen()) {
      // Those behind take what becomes idle meanwhile.
      arrivals_.erase(place);
      connection = Open();
      place = arrivals_.insert(arrivals_.begin(), arrival);
    } else {
      changed_.wait_for(mutex_, kPauseBetweenAttempts);
    }
  }
  arrivals_.erase(place);
  changed_.notify_all();
  if (!failure.ok()) return failure;
  ++in_use_;
  return connection;
}

std::unique_ptr<PostgresConnection> PostgresPool::TakeIdle() {
  std::unique_ptr<PostgresConnection> connection = std::move(idle_.back().connection);
  idle_.pop_back();
  return connection->CanBeUsedAgain() ? std::move(connection) : nullptr;
}

bool PostgresPool::MayOpen() const {
  if (is_opening_ || in_use_ >= most_) return false;
  if (!failures_.has_value()) return true;
  const Clock::duration pause = in_use_ > 0 ? Clock::duration(kLongestIdle) : kPauseBetweenAttempts;
  return Clock::now() >= failures_->last_ended + pause;
}

std::unique_ptr<PostgresConnection> PostgresPool::Open() {
  const auto gives_up = [this](Clock::duration silence) {
    return pulse_ != nullptr ? PulseHasStopped() : silence >= kLongestSilence;
  };
  // A pooler that is full lets a connection in, and then keeps its first statement waiting.
  const auto has_another = [this](Clock::duration /*silence*/) {
    const MutexLock lock(mutex_);
    return in_use_ > 0 || !idle_.empty() || PulseHasStopped();
  };
  const auto start = Clock::now();
  is_opening_ = true;
  changed_.notify_all();
  mutex_.unlock();
  absl::StatusOr<std::unique_ptr<PostgresConnection>> connection;
  try {
    connection = PostgresConnection::Open(address_, has_another);
  } catch (const std::bad_alloc&) {
    connection = absl::UnavailableError("the server has no memory to connect to its database");
  }
  mutex_.lock();
  is_opening_ = false;
  if (!connection.ok()) {
    // The patience is for a pool that has no connection left.
    const bool goes_on = failures_.has_value() && !failures_->had_others;
    failures_ = {connection.status(), goes_on ? failures_->first_began : start, Clock::now(),
                 /*had_others=*/in_use_ > 0 || !idle_.empty()};
    return nullptr;
  }
  failures_.reset();
  (*connection)->GiveUpWhen(gives_up);
  return *std::move(connection);
}

bool PostgresPool::HasFailedSince(Clock::time_point time) const {
  return in_use_ == 0 && idle_.empty() && failures_.has_value() && failures_->last_ended >= time &&
         (pulse_ == nullptr || failures_->last_ended >= failures_->first_began + kTimeToRestart);
}

void PostgresPool::PutBack(std::unique_ptr<PostgresConnection> connection) {
  const bool is_kept = connection->CanBeUsedAgain();
  const MutexLock lock(mutex_);
  if (is_kept) idle_.push_back({std::move(connection), Clock::now()});
  --in_use_;
  changed_.notify_all();
}

}  // namespace rankbound::server
