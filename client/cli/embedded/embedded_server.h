#ifndef RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_
#define RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_

#include "absl/status/statusor.h"
#include "client/cpp/connection.h"

namespace rankbound::cli {

// Starts the service inside this process, for as long as the process lives. It opens no port and
// keeps everything in memory.
absl::StatusOr<client::Connection> StartEmbeddedServer(client::CallOptions options);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_
