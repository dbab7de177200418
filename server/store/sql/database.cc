#include "server/store/sql/database.h"

#include <utility>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/store/sql/content_tables.h"
#include "server/store/sql/monitor_tables.h"
#include "server/store/sql/resource_table.h"

namespace rankbound::server {
namespace {

class SqlStore final : public Store {
 public:
  explicit SqlStore(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  absl::Status CheckStateful() const override { return database_->CheckStateful(); }
  bool is_shared() const override { return database_->is_shared(); }
  absl::Status CheckStructure() override { return database_->CheckStructure(); }

  ResourceStore& resources() override { return resources_; }
  ContentStore& contents() override { return contents_; }
  MonitorStore& monitors() override { return monitors_; }
  LeaseStore& leases() override { return database_->leases(); }

 private:
  const std::unique_ptr<Database> database_;
  ContentTables contents_{*database_};
  ResourceTable resources_{*database_, contents_};
  MonitorTables monitors_{*database_};
};

}  // namespace

absl::Status CheckVersionIsKnown(int64_t version) {
  if (version >= 0 && version <= kDatabaseVersion) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "the database has format version {}, from a newer rankbound; this one reads up to "
               "version {}. Upgrade the server",
               version, kDatabaseVersion);
}

absl::StatusOr<std::unique_ptr<Store>> StoreOn(absl::StatusOr<std::unique_ptr<Database>> database) {
  if (!database.ok()) return database.status();
  return std::make_unique<SqlStore>(*std::move(database));
}

}  // namespace rankbound::server
