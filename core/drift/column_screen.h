#ifndef RANKBOUND_CORE_DRIFT_COLUMN_SCREEN_H_
#define RANKBOUND_CORE_DRIFT_COLUMN_SCREEN_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// What a column of stacked tables is. The last three differ by construction.
enum class ColumnNature {
  kOrdinary,
  kSeparating,  // Ordinary for all that can be told, but it alone tells the tables apart.
  kId,
  kTime,
  kTableMark,
};

inline bool DiffersByConstruction(ColumnNature nature) { return nature >= ColumnNature::kId; }

// One for each column, by the rules of docs/drift.md. It reads a bounded part of `rows`, which must
// come from both tables, and no other row. The columns that are `accepted` count as ordinary.
absl::StatusOr<std::vector<ColumnNature>> ScreenColumns(std::span<const Column> columns,
                                                        const RowSet& rows,
                                                        std::span<const std::string> accepted,
                                                        Work& work);

// Whether ids that stand in the same order in both tables were given out row by row in each, so
// that two rows with one id have nothing to do with each other. `ids` was read as ReadAs::kHash.
bool NumbersEachTableAfresh(const Column& ids, const Examples& stacked);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_COLUMN_SCREEN_H_
