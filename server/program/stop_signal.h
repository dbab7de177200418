#ifndef RANKBOUND_SERVER_PROGRAM_STOP_SIGNAL_H_
#define RANKBOUND_SERVER_PROGRAM_STOP_SIGNAL_H_

#include "absl/status/statusor.h"

namespace rankbound::server {

// Catches SIGTERM and SIGINT, on whichever thread they land. A second signal ends the process.
class StopSignal {
 public:
  static absl::StatusOr<StopSignal> Install();

  void Wait() const;

 private:
  StopSignal() = default;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_STOP_SIGNAL_H_
