#ifndef RANKBOUND_CLIENT_CLI_FAILURE_H_
#define RANKBOUND_CLIENT_CLI_FAILURE_H_

#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace rankbound::cli {

enum class ExitStatus { kDone = 0, kNotPassed = 1, kBadInput = 2, kServiceFailed = 3 };

// Ends a command. main prints the message and turns the code into the exit status.
struct Failure {
  absl::Status status;
};

[[noreturn]] inline void FailUsage(const std::string& message) {
  throw Failure{absl::InvalidArgumentError(message)};
}

inline void OrFail(absl::Status status) {
  if (!status.ok()) throw Failure{std::move(status)};
}

template <typename T>
T OrFail(absl::StatusOr<T> result) {
  OrFail(result.status());
  return *std::move(result);
}

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_FAILURE_H_
