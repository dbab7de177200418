#ifndef RANKBOUND_SERVER_PROGRAM_SERVE_H_
#define RANKBOUND_SERVER_PROGRAM_SERVE_H_

#include "absl/status/status.h"
#include "server/program/settings.h"
#include "server/store/store.h"

namespace rankbound::server {

// Serves until SIGTERM or SIGINT, then drains. Once it listens, it prints the addresses on
// standard output as one line: "listening grpc=127.0.0.1:50051 http=127.0.0.1:8080".
absl::Status Serve(const Settings& settings, const StoreLocation& location);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_SERVE_H_
