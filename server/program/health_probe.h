#ifndef RANKBOUND_SERVER_PROGRAM_HEALTH_PROBE_H_
#define RANKBOUND_SERVER_PROGRAM_HEALTH_PROBE_H_

#include "absl/status/status.h"
#include "server/program/settings.h"

namespace rankbound::server {

// Asks the server that has these settings whether it is ready, so that a container's health check
// needs no other program.
absl::Status ProbeHealth(const Settings& settings);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_HEALTH_PROBE_H_
