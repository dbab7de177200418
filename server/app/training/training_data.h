#ifndef RANKBOUND_SERVER_APP_TRAINING_TRAINING_DATA_H_
#define RANKBOUND_SERVER_APP_TRAINING_TRAINING_DATA_H_

#include <optional>

#include "absl/status/statusor.h"
#include "rankbound/v1/training.pb.h"
#include "server/app/model/labelled_data.h"
#include "server/app/training/settings_message.h"

namespace rankbound::server {

// The inspected tables of a run.
struct TrainingData {
  LabelledData table;
  std::optional<LabelledData> holdout;
  std::optional<Obstacle> obstacle;  // The model gets no certificate.
};

// Reads all that a run needs, so that a fault is found before training. LIBSVM that is wide and
// mostly zeros stays sparse if the settings allow it. Completes the order by what the tables show.
absl::StatusOr<TrainingData> ReadTrainingData(const v1::CreateRunRequest& request,
                                              TrainingOrder& order, const Backend& backend,
                                              Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TRAINING_TRAINING_DATA_H_
