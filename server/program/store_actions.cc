#include "server/program/actions.h"

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <utility>

#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/app/store_check.h"
#include "server/store/postgres/postgres_store.h"
#include "server/store/sqlite/files.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rankbound::server {
namespace {

std::string CountOf(int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

// Returns what the store holds, in words.
absl::StatusOr<std::string> Examine(absl::StatusOr<std::unique_ptr<Store>> store,
                                    std::string_view description) {
  if (!store.ok()) return store.status();
  RB_ASSIGN_OR_RETURN(const StoreFindings found, CheckStore(**store));
  if (found.is_sound()) {
    return fmt::format("{}, {}, {} and {}", CountOf(found.datasets, "data set"),
                       CountOf(found.runs, "run"), CountOf(found.models, "model"),
                       CountOf(found.monitors, "monitor"));
  }
  for (const std::string& name : found.damaged) fmt::print("{} is damaged.\n", Printable(name));
  if (found.structure_is_damaged) fmt::print("The structure of the database's file is damaged.\n");
  std::fflush(stdout);
  return Error(
      absl::StatusCode::kDataLoss, "{} is damaged; restore an earlier backup{}", description,
      found.structure_is_damaged ? "" : ", or delete what is named above and send it again");
}

}  // namespace

absl::StatusOr<std::unique_ptr<StoreLocation>> LocationOf(const Settings& settings) {
  if (settings.data.find("://") != std::string::npos) {
    return InvalidArgument("--data takes a directory; give a database's URL to --database");
  }
  if (settings.database.empty()) return SqliteDirectory(settings.data);
  if (settings.stateless) return InvalidArgument("give --database or --stateless, not both");
  return PostgresLocation(settings.database, {.lease = std::chrono::seconds(settings.lease_seconds),
                                              .connections = settings.database_connections});
}

absl::Status CheckStoreAt(const StoreLocation& location) {
  RB_RETURN_IF_ERROR(location.CheckNothingIsLost());
  RB_ASSIGN_OR_RETURN(const std::string held, Examine(location.OpenToRead(), "the store"));
  fmt::print("Nothing is damaged. The store holds {}.\n", held);
  return absl::OkStatus();
}

absl::Status BackUpStore(const StoreLocation& location, const std::string& file) {
  RB_RETURN_IF_ERROR(location.Backup(file));
  auto held = Examine(ReadSqliteFile(file), "the store");
  if (absl::Status loss = location.CheckNothingIsLost(); absl::IsDataLoss(loss))
    held = std::move(loss);
  if (held.ok()) fmt::print("Copied {} to {}.\n", *held, file);
  if (!absl::IsDataLoss(held.status())) return held.status();
  // It has all that can be saved, but must not pass for a good one.
  std::string kept = file + ".damaged";
  for (int number = 2; access(kept.c_str(), F_OK) == 0; ++number)
    kept = fmt::format("{}.damaged-{}", file, number);
  if (std::rename(file.c_str(), kept.c_str()) == 0) {
    fmt::print("The copy is kept as {}.\n", kept);
  }
  return held.status();
}

absl::Status RestoreStore(const std::string& file, const StoreLocation& location) {
  RB_ASSIGN_OR_RETURN(const std::string held, Examine(ReadSqliteFile(file), file));
  RB_RETURN_IF_ERROR(location.Restore(file));
  fmt::print("Copied {} into {}.\n", held, location.Description());
  return absl::OkStatus();
}

absl::Status MigrateStore(const Settings& settings, const StoreLocation& database) {
  if (settings.database.empty()) return InvalidArgument("migrate needs --database, to copy into");
  const std::string file = DatabasePath(settings.data);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    return InvalidArgument("{} holds no store; name the server's directory with --data",
                           settings.data);
  }
  // What a server took in during the copy would be left behind.
  const auto lock = LockDirectory(settings.data);
  if (!lock.ok() && access(settings.data.c_str(), W_OK) == 0) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "a server is using {}; stop it first, so that nothing is left behind",
                 settings.data);
  }
  RB_RETURN_IF_ERROR(SqliteDirectory(settings.data)->CheckNothingIsLost());
  return RestoreStore(file, database);
}

}  // namespace rankbound::server
