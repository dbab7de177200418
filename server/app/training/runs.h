#ifndef RANKBOUND_SERVER_APP_TRAINING_RUNS_H_
#define RANKBOUND_SERVER_APP_TRAINING_RUNS_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/base/mutex.h"
#include "core/base/work.h"
#include "rankbound/v1/training.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/collection.h"

namespace rankbound::server {

// The use cases of TrainingService. Thread-safe.
class Runs {
 public:
  explicit Runs(const Backend& backend) : backend_(backend), runs_(backend.resources, "runs") {}

  // Marks as failed the runs that the last process left unfinished. Call it at start.
  absl::Status Recover();

  absl::StatusOr<v1::Run> Create(const v1::CreateRunRequest& request);
  absl::StatusOr<v1::Run> Get(const v1::GetRunRequest& request);
  absl::StatusOr<v1::ListRunsResponse> List(const v1::ListRunsRequest& request);
  absl::StatusOr<v1::Run> Cancel(const v1::CancelRunRequest& request);
  absl::Status Delete(const v1::DeleteRunRequest& request);

 private:
  absl::StatusOr<v1::Run> Find(const std::string& name_or_id);
  void Execute(const v1::CreateRunRequest& request, const v1::Run& queued, Work& work);
  absl::Status TrainAndPublish(const v1::CreateRunRequest& request, v1::Run run, Work& work);
  v1::Run Ended(v1::Run run, const absl::Status& status) const;

  const Backend& backend_;
  Collection<v1::Run> runs_;
  Mutex mutex_;
  // The runs that are ahead of their stored record. Progress is never written to the store.
  absl::flat_hash_map<std::string, v1::Run> live_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_RUNS_H_
