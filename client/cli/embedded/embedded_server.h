#ifndef RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_
#define RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_

#include "absl/status/statusor.h"
#include "client/cpp/connection.h"

namespace rankbound::cli {

// The limits of a server that the caller may change. What is 0 keeps its default.
struct EmbeddedLimits {
  int64_t memory_budget = 0;
  int64_t max_rows = 0;
  int64_t max_columns = 0;
  int64_t max_cell_bytes = 0;
  int64_t max_categories = 0;
  int64_t max_json_depth = 0;
  int64_t max_segments = 0;

  bool operator==(const EmbeddedLimits&) const = default;
};

// Starts the service inside this process, for as long as the process lives. It opens no port and
// keeps everything in memory.
absl::StatusOr<client::Connection> StartEmbeddedServer(client::CallOptions options,
                                                       const EmbeddedLimits& limits);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_EMBEDDED_EMBEDDED_SERVER_H_
