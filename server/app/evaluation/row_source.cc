#include "server/app/evaluation/row_source.h"

#include "server/app/common/conversions.h"

namespace rankbound::server {

absl::Status RowSource::AddTable(const v1::TableInput& piece) {
  const bool has_table = !piece.data().empty() || !piece.dataset().empty();
  if (has_table && !table_) {
    RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first_, backend_));
    table_.emplace(names_, std::move(options), backend_, is_for_report_, work_);
  }
  if (arrays_ && table_) {
    return InvalidArgument("there are both a table and arrays; send one of them");
  }
  if (!has_table) return absl::OkStatus();
  return VisitBytes(piece, backend_,
                    [this](std::string_view bytes) { return table_->Feed(bytes); });
}

absl::StatusOr<ScoredRows> RowSource::Finish() {
  if (!table_ && !arrays_) {
    return InvalidArgument("the input is empty; send a table, labels and scores, or bins");
  }
  if (arrays_ && !(names_.by.empty() && (names_.count + names_.weight + names_.subject +
                                         names_.positives + names_.negatives)
                                            .empty())) {
    return InvalidArgument(
        "`count`, `weight`, `subject` and `by` name columns of a table; with arrays, send counts, "
        "weights, subjects or segments");
  }
  if (arrays_ && !(names_.classes.empty() && names_.grades.empty() &&
                   (names_.fold + names_.group + names_.between + names_.calibration).empty())) {
    return InvalidArgument(
        "`fold_column`, `group_column`, `calibration_column`, `class_scores`, `grades` and "
        "`between` need a table; send the rows as CSV or JSON in place of arrays");
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows,
                      table_ ? table_->Finish() : arrays_->Finish(names_.positive, is_for_report_));
  rows.binned |= names_.binned;
  rows.input.set_source(first_.dataset().empty() ? first_.file_name() : first_.dataset());
  if (is_for_report_) *rows.input.mutable_report_time() = ToProto(backend_.now());
  return rows;
}

}  // namespace rankbound::server
