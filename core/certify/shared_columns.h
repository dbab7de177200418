#ifndef RANKBOUND_CORE_CERTIFY_SHARED_COLUMNS_H_
#define RANKBOUND_CORE_CERTIFY_SHARED_COLUMNS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// What the columns that two tables share show of the rows that they share.
struct SharedRows {
  // Of the training rows less their copies, the share that no other one equals in the compared
  // columns.
  double recognisable_share = 0;
  int64_t repeated_rows = 0;  // Of the other table, that equal a training row in them.
  // A column of row ids that means the same in both tables, and the rows that have a training
  // row's id. Ids that only number each table from its start do not count.
  std::string id_column;
  int64_t rows_with_a_training_id = 0;
};

// Both tables have the same columns in the same order. Those that would hide a repeated row are
// removed from both: row ids, and any that is constant in one table, as the name of a split is.
absl::StatusOr<SharedRows> CompareSharedColumns(Examples& training, Examples& other, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_SHARED_COLUMNS_H_
