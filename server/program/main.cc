#include <fmt/core.h>
#include <sys/stat.h>

#include "server/program/health_probe.h"
#include "server/program/serve.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rankbound::server {
namespace {

absl::Status Act(const Settings& settings) {
  const std::unique_ptr<StoreLocation> location = SqliteDirectory(settings.data);
  switch (settings.action) {
    case Settings::Action::kBackup:
      return location->Backup(settings.backup_file);
    case Settings::Action::kRestore:
      return location->Restore(settings.backup_file);
    case Settings::Action::kCheckHealth:
      return ProbeHealth(settings);
    case Settings::Action::kServe:
      break;
  }
  return Serve(settings, *location);
}

}  // namespace
}  // namespace rankbound::server

int main(int argc, char** argv) {
  using rankbound::server::Settings;
  Settings settings;
  if (const auto exit_status = ParseSettings(argc, argv, settings)) return *exit_status;
  umask(077);  // The database and its backups hold the callers' data.
  const absl::Status status = rankbound::server::Act(settings);
  if (status.ok()) return 0;
  fmt::print(stderr, "rankbound-server: {}\n", std::string(status.message()));
  // Docker reserves every status but 0 and 1 for a health check.
  if (settings.action == Settings::Action::kCheckHealth) return 1;
  return absl::IsInvalidArgument(status) ? 2 : 3;
}
