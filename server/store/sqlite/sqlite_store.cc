#include "server/store/sqlite/sqlite_store.h"

#include "core/base/status.h"
#include "server/store/sqlite/backup.h"
#include "server/store/sqlite/content_tables.h"
#include "server/store/sqlite/monitor_tables.h"
#include "server/store/sqlite/resource_table.h"

namespace rankbound::server {
namespace {

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  ResourceStore& resources() override { return resources_; }
  ContentStore& contents() override { return contents_; }
  MonitorStore& monitors() override { return monitors_; }

 private:
  const std::unique_ptr<Database> database_;
  ContentTables contents_{*database_};
  ResourceTable resources_{*database_, contents_};
  MonitorTables monitors_{*database_};
};

class DataDirectory final : public StoreLocation {
 public:
  explicit DataDirectory(std::string path) : path_(std::move(path)) {}

  absl::StatusOr<std::unique_ptr<Store>> Open() const override {
    RB_ASSIGN_OR_RETURN(auto database, Database::Open(path_));
    return std::make_unique<SqliteStore>(std::move(database));
  }
  absl::Status Backup(const std::string& file) const override {
    return BackUpDatabase(path_, file);
  }
  absl::Status Restore(const std::string& file) const override {
    return RestoreDatabase(file, path_);
  }

 private:
  const std::string path_;
};

}  // namespace

std::unique_ptr<StoreLocation> SqliteDirectory(std::string directory) {
  return std::make_unique<DataDirectory>(std::move(directory));
}

absl::StatusOr<std::unique_ptr<Store>> InMemoryStore() {
  RB_ASSIGN_OR_RETURN(auto database, Database::InMemory());
  return std::make_unique<SqliteStore>(std::move(database));
}

}  // namespace rankbound::server
