#ifndef RANKBOUND_SERVER_APP_EVALUATION_TABLE_ROWS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_TABLE_ROWS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/digest.h"
#include "core/base/work.h"
#include "server/app/evaluation/category_columns.h"
#include "server/app/evaluation/column_names.h"
#include "server/app/evaluation/scored_rows.h"
#include "server/app/table/design_watch.h"
#include "server/app/table/joined_reader.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {

// Turns the bytes of a table, and of any second table with its labels, into rows.
class TableRows {
 public:
  TableRows(ColumnNames names, JoinedReader::Source table,
            std::optional<JoinedReader::Source> labels, const Backend& backend, bool wants_digest,
            Work& work);

  absl::Status Feed(std::string_view bytes);
  // Needs `labels`.
  absl::Status FeedLabels(std::string_view bytes);
  // Call it once. The rows are not yet sealed.
  absl::StatusOr<ScoredRows> Finish(BandEdges& edges);

 private:
  struct Slots {
    std::optional<Slot> label, positives, negatives, count, weight, subject, group, event_time, id;
    std::vector<Slot> scores, possible_times;
    CategoryColumns by, calibration, fold, repeat, between;
  };

  absl::Status Bind(ColumnBinder& binder);
  absl::Status BindJoined(ColumnBinder& binder, const JoinedReader::Joint& joint);
  void WatchForTimes(ColumnBinder& binder);
  absl::Status BindDesign(ColumnBinder& binder);
  absl::Status TakeScores(RoleTable& table, ScoredRows& rows) const;
  absl::Status TakeFoundDesign(RoleTable& table, ScoredRows& rows);
  void TakeJoin(ScoredRows& rows);
  absl::Status WarnOfTimes(const RoleTable& table, ScoredRows& rows);
  absl::Status TakeFolds(RoleTable& table, ScoredRows& rows);
  absl::Status TakeDesign(RoleTable& table, BandEdges& edges, ScoredRows& rows);
  absl::Status TakeSeveralClasses(const RoleTable& table, ScoredRows& rows);
  absl::Status TakeClasses(RoleTable& table, ScoredRows& rows);

  ColumnNames names_;
  Work& work_;
  Slots slots_;
  DesignWatch watch_;
  std::vector<std::string> findings_;
  // One of these two.
  std::optional<RoleReader> reader_;
  std::optional<JoinedReader> joined_;
  std::optional<Digest> digest_;
  std::optional<Digest> label_digest_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_TABLE_ROWS_H_
