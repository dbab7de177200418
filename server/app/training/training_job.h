#ifndef RANKBOUND_SERVER_APP_TRAINING_TRAINING_JOB_H_
#define RANKBOUND_SERVER_APP_TRAINING_TRAINING_JOB_H_

#include "absl/status/statusor.h"
#include "core/train/run.h"
#include "rankbound/v1/training.pb.h"
#include "server/app/common/backend.h"
#include "server/app/model/model_file.h"

namespace rankbound::server {

// Reads the data, trains and certifies. Fills in the result fields of `run`, and returns the model
// for the caller to store.
absl::StatusOr<LoadedModel> RunTraining(const v1::CreateRunRequest& request,
                                        const TrainProgress& progress, const Backend& backend,
                                        Work& work, v1::Run& run);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_TRAINING_JOB_H_
