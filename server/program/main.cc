#include <fmt/core.h>
#include <sys/stat.h>

#include <csignal>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "core/train/blas_threads.h"
#include "server/program/actions.h"
#include "server/program/credentials.h"

namespace rankbound::server {
namespace {

absl::Status Act(const Settings& settings) {
  using enum Settings::Action;
  if (settings.action == kCheckHealth) return ProbeHealth(settings);
  RB_ASSIGN_OR_RETURN(const auto location, LocationOf(settings));
  switch (settings.action) {
    case kBackup:
      return BackUpStore(*location, settings.backup_file);
    case kRestore:
      return RestoreStore(settings.backup_file, *location);
    case kMigrate:
      return MigrateStore(settings, *location);
    case kCheckStore:
      return CheckStoreAt(*location);
    default:
      return Serve(settings, *location);
  }
}

}  // namespace
}  // namespace rankbound::server

int main(int argc, char** argv) {
  using rankbound::server::Settings;
  rankbound::StopBlasThreads();
  Settings settings;
  if (const auto exit_status = ParseSettings(argc, argv, settings)) return *exit_status;
  umask(077);                     // The database and its backups hold the callers' data.
  std::signal(SIGXFSZ, SIG_IGN);  // A file past its quota is an error to report.
  rankbound::server::TrustTheSystemsAuthorities();
  const absl::Status status = rankbound::server::Act(settings);
  if (status.ok()) return 0;
  fmt::print(stderr, "rankbound-server: {}\n", std::string(status.message()));
  // Docker reserves every status but 0 and 1 for a health check.
  if (settings.action == Settings::Action::kCheckHealth) return 1;
  return absl::IsInvalidArgument(status) ? 2 : 3;
}
