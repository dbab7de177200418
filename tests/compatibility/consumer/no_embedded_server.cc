// The server was never installed as a library, so the old command is built to need an address.

#include "client/cli/embedded/embedded_server.h"

namespace rankbound::cli {

absl::StatusOr<client::Connection> StartEmbeddedServer(client::CallOptions) {
  return absl::UnimplementedError("name a server");
}

}  // namespace rankbound::cli
