#ifndef RANKBOUND_SERVER_PROGRAM_SETTINGS_H_
#define RANKBOUND_SERVER_PROGRAM_SETTINGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "server/app/common/limits.h"
#include "server/app/common/log.h"
#include "server/store/postgres/postgres_store.h"

namespace rankbound::server {

// The server's command line. Every flag can also be set as RANKBOUND_<FLAG>.
struct Settings {
  enum class Action { kServe, kBackup, kRestore, kMigrate, kCheckStore, kCheckHealth };

  Action action = Action::kServe;
  std::string backup_file;
  bool alive_is_enough = false;

  std::string grpc = "127.0.0.1:50051";
  std::string http = "127.0.0.1:8080";
  std::string data = "rankbound-data";
  bool stateless = false;
  std::string database;  // It may hold a password.
  int64_t lease_seconds = 10;
  int database_connections = PostgresOptions().connections;

  std::string webhook;

  std::string token_file;
  std::string read_token_file;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  bool allow_unauthenticated = false;

  Limits limits;
  int64_t drain_seconds = 20;
  LogLevel log_level = LogLevel::kInfo;
};

// Returns the exit status if there is nothing left to do, as after --help or a wrong flag.
std::optional<int> ParseSettings(int argc, char** argv, Settings& settings);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_SETTINGS_H_
