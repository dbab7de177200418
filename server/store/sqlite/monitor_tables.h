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
  absl::StatusOr<std::string> State(std::string_view name) override;
  absl::Status VisitPages(std::string_view name, PageVisitor visit) override;
  absl::StatusOr<std::vector<std::string>> Readings(std::string_view name,
                                                    const ReadingRange& range) override;

 private:
  Database& database_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_MONITOR_TABLES_H_
