#ifndef RANKBOUND_SERVER_APP_TABLE_LABEL_JOIN_H_
#define RANKBOUND_SERVER_APP_TABLE_LABEL_JOIN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// One of two tables that are joined. None of its cells was required, and no row was passed over.
struct JoinSide {
  RoleTable table;
  Slot id = 0;       // Read as text.
  std::string name;  // For messages, such as "labels.csv" in its quotes.
};

// A column of the joined table.
struct JoinedColumn {
  bool is_of_labels = false;
  Slot slot = 0;          // In that table.
  ColumnRequest request;  // Its `required` and `only` apply to the joined rows.
  bool is_the_label = false;
};

struct JoinOutcome {
  int64_t rows_without_labels = 0;
  std::string first_id_without_label;
  std::vector<uint32_t> labels_without_rows;  // Rows of the labels' table, in order.
  bool has_repeated_ids = false;              // Among the rows that were kept.
};

// The scored rows that find a label by their id, in their order and with their lines. Refuses an id
// whose rows in `labels` disagree, ids that only differ in how they are written unless the tables
// say what becomes of those, and a result with no rows.
absl::StatusOr<RoleTable> JoinLabels(const JoinSide& scores, const JoinSide& labels,
                                     const std::vector<JoinedColumn>& columns, bool drop_missing,
                                     JoinOutcome& outcome, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_LABEL_JOIN_H_
