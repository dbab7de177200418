#ifndef RANKBOUND_CORE_TABLE_COLUMNS_SETTLE_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_SETTLE_H_

#include "absl/status/status.h"
#include "core/table/columns/plan.h"
#include "core/table/table.h"

namespace rankbound {

// What can be judged only from whole columns: the type of one that was empty in the sample, and
// whether two categories look like spellings of one.
absl::Status SettleColumns(const TablePlan& plan, Table& table);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_SETTLE_H_
