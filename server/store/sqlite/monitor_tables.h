#ifndef RANKBOUND_SERVER_STORE_SQLITE_MONITOR_TABLES_H_
#define RANKBOUND_SERVER_STORE_SQLITE_MONITOR_TABLES_H_

#include "server/store/monitor_store.h"
#include "server/store/sqlite/database.h"

namespace rankbound::server {

// The tables `monitors`, `monitor_pages` and `readings`.
class MonitorTables final : public MonitorStore {
 public:
  explicit MonitorTables(Database& database) : database_(database) {}

  absl::Status Commit(std::string_view name, const MonitorChange& change) override;
  absl::Status Delete(std::string_view name) override;
  absl::StatusOr<std::vector<std::string>> Names() override;
  absl::StatusOr<StoredMonitor> Load(std::string_view name) override;
  absl::Status VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                          BytesVisitor visit) override;
  absl::Status VisitBlocks(std::string_view name, int64_t run, std::span<const int64_t> blocks,
                           BytesVisitor visit) override;
  absl::StatusOr<std::optional<std::string>> Mark(std::string_view name,
                                                  std::string_view key) override;
  absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view name) override;

 private:
  Database& database_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_MONITOR_TABLES_H_
