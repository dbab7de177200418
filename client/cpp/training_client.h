#ifndef RANKBOUND_CLIENT_CPP_TRAINING_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_TRAINING_CLIENT_H_

#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/training.pb.h"

namespace rankbound::client {

// Starts and follows training runs. Thread-safe.
class TrainingClient {
 public:
  explicit TrainingClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::Run> Create(const v1::CreateRunRequest& request) const;
  absl::StatusOr<v1::Run> Get(const std::string& name) const;
  // Every page.
  absl::StatusOr<v1::ListRunsResponse> List() const;
  absl::StatusOr<v1::Run> Cancel(const std::string& name) const;
  absl::Status Delete(const std::string& name) const;
  // Reports each change of the run, and returns it once it is done, however it ended.
  absl::StatusOr<v1::Run> Wait(const std::string& name,
                               absl::FunctionRef<void(const v1::Run&)> on_change) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_TRAINING_CLIENT_H_
