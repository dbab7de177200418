#ifndef RANKBOUND_CORE_TRAIN_CALIBRATE_H_
#define RANKBOUND_CORE_TRAIN_CALIBRATE_H_

#include "absl/status/statusor.h"
#include "core/model/calibration.h"
#include "core/train/folds.h"
#include "core/train/run.h"

namespace rankbound {

// Whether the folds stand for the final fit. On far more rows than theirs a model of a dense table
// overfits less than they do, and its own training scores are the better guide.
bool FoldsResembleTheFit(const TrainingRun& run, const Folds& folds);

// From the validation scores of `trial`, which has the model's settings. If it has none, or the
// folds do not resemble the fit, from the model's scores on training rows.
absl::StatusOr<Calibration> Calibrate(const TrainingRun& run, const Model& model,
                                      const Folds& folds, const Trial& trial);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_CALIBRATE_H_
