#ifndef RANKBOUND_CORE_TABLE_READ_CONTEXT_H_
#define RANKBOUND_CORE_TABLE_READ_CONTEXT_H_

#include "core/base/work.h"
#include "core/table/columns/builder.h"
#include "core/table/limits.h"
#include "core/table/options.h"

namespace rankbound {

// What the stages of one reader share. It outlives them.
struct ReadContext {
  TableOptions options;
  const TableLimits limits;
  Work& work;
  // The text is a workbook's sheet: no cell can have slipped into another column.
  bool is_sheet = false;
  TableBuilder builder{limits, work};
  bool is_in_parts = false;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_READ_CONTEXT_H_
