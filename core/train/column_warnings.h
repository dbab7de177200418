#ifndef RANKBOUND_CORE_TRAIN_COLUMN_WARNINGS_H_
#define RANKBOUND_CORE_TRAIN_COLUMN_WARNINGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/train/run.h"

namespace rankbound {

// Sentences about columns that look like a row id, or like the label in disguise.
// Reads training rows only, so acting on one does not spoil the hold-out.
absl::StatusOr<std::vector<std::string>> ColumnWarnings(const TrainingRun& run);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_COLUMN_WARNINGS_H_
