#ifndef RANKBOUND_CORE_DRIFT_RELATED_ROWS_H_
#define RANKBOUND_CORE_DRIFT_RELATED_ROWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/sample/obstacle.h"

namespace rankbound {

// Rows of stacked tables that belong together although no column names their subject. A ranker that
// has seen one of them knows which table the others are in.
struct RelatedRows {
  // Rows that repeat an earlier one, of either table, more often than chance explains.
  int64_t copies = 0;
  // A column whose values repeat within one table only, as a person's income would. May be empty.
  std::string shared_column;
  // For Examples::subject, if either of those was found.
  std::optional<Column> subject;
  // Rows are nearly the same as others, and nothing tells which of them belong together.
  std::optional<Obstacle> obstacle;
};

// Columns that differ by construction play no part, and none that is `accepted` becomes the shared
// column. The examples are left as they were.
absl::StatusOr<RelatedRows> FindRelatedRows(Examples& stacked,
                                            std::span<const std::string> accepted, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_RELATED_ROWS_H_
