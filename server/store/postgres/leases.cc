#include "server/store/postgres/leases.h"

#include "core/base/status.h"

namespace rankbound::server {

PostgresLeases::~PostgresLeases() {
  if (!was_renewed_) return;
  RunIfAlive([&](Connection& connection) {
    RB_RETURN_IF_ERROR(connection.Run("DELETE FROM claims WHERE process = ?1", {process_}));
    return connection.Run("DELETE FROM processes WHERE id = ?1", {process_});
  }).IgnoreError();
}

absl::Status PostgresLeases::Run(Database::Transaction transaction) {
  return pool_.InTransaction(kBeginWriting, [&](Connection& connection) {
    RB_RETURN_IF_ERROR(connection.Run("SET LOCAL synchronous_commit = off"));
    return transaction(connection);
  });
}

absl::Status PostgresLeases::Renew() {
  const bool is_first = !was_renewed_.exchange(true);
  const auto start = std::chrono::steady_clock::now();
  const absl::Status status = Run([&](Connection& connection) {
    // The leases' clock has stood still while nobody could renew. This gives them that time back.
    RB_RETURN_IF_ERROR(connection.Run(
        "UPDATE processes SET renewed = least(now(), renewed + (SELECT now() - time FROM "
        "lease_clock)) WHERE id IN (SELECT id FROM processes WHERE (SELECT time FROM lease_clock) "
        "< now() ORDER BY id FOR UPDATE)"));
    if (is_first) {
      RB_RETURN_IF_ERROR(connection.Run(
          "DELETE FROM processes WHERE id NOT IN (SELECT id FROM living_processes)"));
    }
    return connection.Run(
        "INSERT INTO processes VALUES (?1, ?2 * interval '1 millisecond', now()) "
        "ON CONFLICT (id) DO UPDATE SET renewed = now()",
        {process_, int64_t{lease_.count()}});
  });
  // A refusal comes at once. Callers then try for themselves, and so get through after a restart.
  pulse_.has_stopped =
      absl::IsUnavailable(status) && std::chrono::steady_clock::now() - start > kLongestSilence / 3;
  RB_RETURN_IF_ERROR(status);
  // The database's own time-out misses a replica that froze between two statements of a pipeline.
  Run([](Connection& connection) {
    return connection.Run(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = "
        "'rankbound' "
        "AND usename = current_user AND datname = current_database() AND backend_xid IS NOT NULL "
        "AND wait_event_type = 'Client' AND state_change < now() - interval '15s'");
  }).IgnoreError();
  return after_renewal_();
}

absl::StatusOr<std::vector<int64_t>> PostgresLeases::LivingProcesses() {
  std::vector<int64_t> living = {process_};
  RB_RETURN_IF_ERROR(RunIfAlive([&](Connection& connection) {
    return connection.Query("SELECT id FROM living_processes WHERE id != ?1", {process_},
                            [&](const SqlRow& row) {
                              living.push_back(row.Integer(0));
                              return absl::OkStatus();
                            });
  }));
  return living;
}

absl::StatusOr<bool> PostgresLeases::Claim(std::string_view task) {
  int64_t holder = 0;
  RB_RETURN_IF_ERROR(RunIfAlive([&](Connection& connection) {
    // Asking again, as replicas keep doing, writes nothing.
    RB_ASSIGN_OR_RETURN(holder,
                        connection.QueryInteger("SELECT process FROM claims WHERE task = ?1 AND "
                                                "process IN (SELECT id FROM living_processes)",
                                                {task}));
    if (holder != 0) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(
        holder,
        connection.QueryInteger(
            "INSERT INTO claims SELECT ?1, id FROM living_processes WHERE id = ?2 "
            "ON CONFLICT (task) DO UPDATE SET process = ?2 "
            "WHERE claims.process NOT IN (SELECT id FROM living_processes) RETURNING process",
            {task, process_}));
    return absl::OkStatus();
  }));
  return holder == process_;
}

absl::Status PostgresLeases::Release(std::string_view task) {
  return RunIfAlive([&](Connection& connection) {
    return connection.Run("DELETE FROM claims WHERE task = ?1 AND process = ?2", {task, process_});
  });
}

}  // namespace rankbound::server
