#ifndef RANKBOUND_CORE_TRAIN_SHARED_ROWS_H_
#define RANKBOUND_CORE_TRAIN_SHARED_ROWS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// A sentence if far more rows of a hold-out file repeat a training row than chance explains.
// Both have the same columns, in the same order and of the same types.
absl::StatusOr<std::optional<std::string>> SharedRowsWarning(const Examples& training,
                                                             const Examples& holdout, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_SHARED_ROWS_H_
