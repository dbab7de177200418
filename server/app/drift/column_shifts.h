#ifndef RANKBOUND_SERVER_APP_DRIFT_COLUMN_SHIFTS_H_
#define RANKBOUND_SERVER_APP_DRIFT_COLUMN_SHIFTS_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/drift/shift_ranker.h"
#include "core/sample/row_design.h"
#include "rankbound/v1/drift.pb.h"
#include "server/app/common/limits.h"
#include "server/app/drift/stacked_tables.h"

namespace rankbound::server {

// What a DriftResponse says of single columns.
struct ColumnShifts {
  std::vector<v1::ColumnShift> columns;
  std::optional<v1::ColumnShift> score;
  std::optional<v1::ColumnShift> grades;
  std::vector<v1::Figure> figures;  // Of the score and of the grades.
};

// `design` is that of all rows. `ranking` is null unless the tables are found to differ.
absl::StatusOr<ColumnShifts> ShiftsOfColumns(const StackedTables& tables, const RowDesign& design,
                                             const ShiftRanking* ranking, Delta delta,
                                             const Limits& limits, Work& work);

v1::PairShift ToProto(const ChangedPair& pair);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_DRIFT_COLUMN_SHIFTS_H_
