#include "core/train/shared_rows.h"

#include "core/base/status.h"
#include "core/certify/row_fingerprint.h"

namespace rankbound {

absl::StatusOr<std::optional<std::string>> SharedRowsWarning(const Examples& training,
                                                             const Examples& holdout, Work& work) {
  RB_ASSIGN_OR_RETURN(const RowOverlap overlap, OverlapOfTables(training, holdout, work));
  return overlap.Warning();
}

}  // namespace rankbound
