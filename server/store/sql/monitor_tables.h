#ifndef RANKBOUND_SERVER_STORE_SQL_MONITOR_TABLES_H_
#define RANKBOUND_SERVER_STORE_SQL_MONITOR_TABLES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/monitor_store.h"
#include "server/store/sql/database.h"

namespace rankbound::server {

// A deleted monitor keeps its row until all its others are gone. It has two marks, so that damage
// to one value cannot pass for a deletion.
#define RB_MONITOR_IS_NOT_DELETED "(revision != -1 OR length(state) > 0)"

// The table `monitors`, and those of their windows, rows, ids and marks. Callers see a lineage
// mixed with the connection's epoch, so nothing that they cached outlives a database that has lost
// changes.
class MonitorTables final : public MonitorStore {
 public:
  explicit MonitorTables(Database& database) : database_(database) {}

  // In monitor_changes.cc.
  absl::Status Commit(std::string_view name, const MonitorChange& change) override;
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) override {
    return database_.TakeTurn(name, waits);
  }

  // In monitor_removal.cc.
  absl::Status Delete(std::string_view name) override;
  absl::Status RemoveDeleted(GoOn go_on) override;

  absl::StatusOr<std::map<std::string, MonitorVersion>> Versions() override;
  absl::StatusOr<MonitorVersion> VersionOf(std::string_view name) override;
  absl::StatusOr<StoredMonitor> Load(std::string_view name, int64_t since, Work& work) override;
  absl::Status VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                          BytesVisitor visit) override;
  absl::Status VisitSmallPages(std::string_view name, int64_t window, int64_t last_revision,
                               BytesVisitor visit) override;
  absl::Status VisitBlocks(std::string_view name, int64_t run, std::span<const int64_t> blocks,
                           BytesVisitor visit) override;
  absl::StatusOr<std::optional<std::string>> Mark(std::string_view name,
                                                  std::string_view key) override;
  absl::Status CheckMarks(std::string_view name) override;
  absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view name) override;

 private:
  // Does nothing unless the monitor of that name is deleted.
  absl::Status RemoveRowsOf(std::string_view name, GoOn go_on);

  Database& database_;
};

// Block b of the run with the id r has the id r * 2^24 + b, so that a run lies in one piece.
inline int64_t FirstBlockOfRun(int64_t run_id) { return run_id << 24; }

// 0 if there is no such run.
absl::StatusOr<int64_t> IdOfRun(Connection& connection, std::string_view name, int64_t number);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQL_MONITOR_TABLES_H_
