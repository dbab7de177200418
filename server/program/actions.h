#ifndef RANKBOUND_SERVER_PROGRAM_ACTIONS_H_
#define RANKBOUND_SERVER_PROGRAM_ACTIONS_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/program/settings.h"
#include "server/store/store.h"

namespace rankbound::server {

// The store that the settings name.
absl::StatusOr<std::unique_ptr<StoreLocation>> LocationOf(const Settings& settings);

// The subcommands that work on a store. Each says on standard output what it found, and fails with
// DATA_LOSS if anything is damaged.
absl::Status CheckStoreAt(const StoreLocation& location);
absl::Status BackUpStore(const StoreLocation& location, const std::string& file);
absl::Status RestoreStore(const std::string& file, const StoreLocation& location);
absl::Status MigrateStore(const Settings& settings, const StoreLocation& database);

// Serves until SIGTERM or SIGINT, then drains. Once it listens, it prints the addresses on
// standard output as one line: "listening grpc=127.0.0.1:50051 http=127.0.0.1:8080".
absl::Status Serve(const Settings& settings, const StoreLocation& location);

// Asks the server that has these settings whether it is ready, so that a container's health check
// needs no other program.
absl::Status ProbeHealth(const Settings& settings);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_ACTIONS_H_
