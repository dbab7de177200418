#include "server/app/evaluation/row_source.h"

#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

bool HasBytes(const v1::TableInput& piece) {
  return !piece.data().empty() || !piece.dataset().empty();
}

std::string NameOfSource(const v1::TableInput& input) {
  return input.dataset().empty() ? input.file_name() : input.dataset();
}

}  // namespace

absl::Status RowSource::OpenTable() {
  if (table_) return absl::OkStatus();
  JoinedReader::Source scores{.file_name = NameOfSource(first_)};
  RB_ASSIGN_OR_RETURN(scores.options, OptionsOf(first_, backend_));
  std::optional<JoinedReader::Source> labels;
  if (labels_) {
    RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(*labels_, backend_));
    labels = {std::move(options), NameOfSource(*labels_)};
  }
  table_.emplace(names_, std::move(scores), std::move(labels), backend_, is_for_report_, work_);
  return absl::OkStatus();
}

absl::Status RowSource::AddLabels(const v1::TableInput& piece) {
  if (!HasBytes(piece)) return absl::OkStatus();
  if (!labels_) {
    return InvalidArgument(
        "a later message has bytes of `label_table`, but the first did not set that field");
  }
  RB_RETURN_IF_ERROR(OpenTable());
  return VisitBytes(piece, backend_,
                    [this](std::string_view bytes) { return table_->FeedLabels(bytes); });
}

absl::Status RowSource::AddTable(const v1::TableInput& piece) {
  const bool has_table = HasBytes(piece);
  if (has_table) RB_RETURN_IF_ERROR(OpenTable());
  if (arrays_ && table_) {
    return InvalidArgument("there are both a table and arrays; send one of them");
  }
  if (!has_table) return absl::OkStatus();
  return VisitBytes(piece, backend_,
                    [this](std::string_view bytes) { return table_->Feed(bytes); });
}

absl::StatusOr<ScoredRows> RowSource::Finish(BandEdges& edges) {
  if (!labels_ && !names_.id.empty())
    return InvalidArgument("`id_column` is for joining labels, so it needs `label_table`");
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
  if (arrays_ &&
      !(names_.classes.empty() && names_.grades.empty() &&
        (names_.fold + names_.group + names_.between + names_.calibration + names_.event_time)
            .empty())) {
    return InvalidArgument(
        "`fold_column`, `group_column`, `calibration_column`, `event_time_column`, `class_scores`, "
        "`grades` and `between` need a table; send the rows as CSV or JSON in place of arrays");
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, table_ ? table_->Finish(edges)
                                              : arrays_->Finish(names_.positive, is_for_report_));
  rows.binned |= names_.binned;
  rows.input.set_source(NameOfSource(first_));
  if (labels_ && rows.join) rows.input.set_label_source(NameOfSource(*labels_));
  if (is_for_report_) *rows.input.mutable_report_time() = ToProto(backend_.now());
  return rows;
}

}  // namespace rankbound::server
