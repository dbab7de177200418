#ifndef RANKBOUND_SERVER_APP_TRAINING_RUNS_H_
#define RANKBOUND_SERVER_APP_TRAINING_RUNS_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/training.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The use cases of TrainingService. Thread-safe.
class Runs {
 public:
  explicit Runs(const Backend& backend);
  ~Runs();

  absl::Status Recover();
  absl::StatusOr<v1::Run> Create(const v1::CreateRunRequest& request);
  absl::StatusOr<v1::Run> Get(const v1::GetRunRequest& request);
  absl::StatusOr<v1::ListRunsResponse> List(const v1::ListRunsRequest& request);
  absl::StatusOr<v1::Run> Cancel(const v1::CancelRunRequest& request);
  absl::Status Delete(const v1::DeleteRunRequest& request);

 private:
  const Backend& backend_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_RUNS_H_
