#include "server/app/monitor/table_rows.h"

#include <cmath>

#include "core/table/internal/times.h"
#include "core/table/labels.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

// Where each role's column lies in the table that is read.
struct RowLayout {
  std::optional<Slot> id, score, label, time, segment;
};

// With ids, a table may bring scores alone, or labels alone.
absl::Status BindRowColumns(const v1::AppendRequest& request, ColumnBinder& binder,
                            RowLayout& layout) {
  RB_ASSIGN_OR_RETURN(layout.id, binder.BindIfPresent(Role::kId, request.id()));
  const auto bind = [&](Role role, const std::string& name, bool needed) {
    return needed ? absl::StatusOr<std::optional<Slot>>(binder.Bind(role, name))
                  : binder.BindIfPresent(role, name);
  };
  const bool has_scores = !request.score().empty() || binder.header().Guess(Role::kScore);
  RB_ASSIGN_OR_RETURN(layout.label, bind(Role::kLabel, request.label(), !layout.id || !has_scores));
  RB_ASSIGN_OR_RETURN(layout.score, bind(Role::kScore, request.score(), !layout.id));
  RB_ASSIGN_OR_RETURN(layout.time, binder.BindIfPresent(Role::kTime, request.time()));
  RB_ASSIGN_OR_RETURN(layout.segment, binder.BindIfNamed(request.by(), ReadAs::kText,
                                                         ColumnBinder::Cells::kMayBeMissing));
  return absl::OkStatus();
}

// Whether each distinct label is positive.
absl::StatusOr<Labels> ReadDistinctLabels(const Column& column, const std::string& positive,
                                          Work& work) {
  if (column.values.empty()) return Labels();
  Column distinct = {.name = column.name, .type = ColumnType::kText, .values = column.values};
  for (uint32_t code = 0; code < column.values.size(); ++code) distinct.codes.push_back(code);
  return ReadLabels(distinct, {.positive = positive, .positive_may_be_absent = true}, work);
}

absl::Status AddTableRow(const Table& table, const RowLayout& layout, const Labels& labels,
                         size_t row, BatchBuilder& builder) {
  const auto text = [&](std::optional<size_t> place) {
    return place.has_value() ? table.columns[*place].text(row) : std::string_view();
  };
  IncomingRow incoming = {.id = text(layout.id), .segment = text(layout.segment)};
  if (layout.score.has_value() && !std::isnan(table.columns[*layout.score].numbers[row])) {
    incoming.score = table.columns[*layout.score].numbers[row];
  }
  if (!text(layout.label).empty()) {
    incoming.positive = labels.is_positive[table.columns[*layout.label].codes[row]] != 0;
  }
  if (layout.time.has_value() && incoming.score.has_value()) {
    incoming.seconds = SecondsOfTime(text(layout.time));
    if (!incoming.seconds.has_value()) {
      return InvalidArgument(
          "{} in column {} is not a time; write 2025-03-01T12:00:00Z, or seconds since 1970",
          Quoted(text(layout.time)), Quoted(table.columns[*layout.time].name));
    }
  }
  return builder.Add(incoming);
}

}  // namespace

absl::Status AddTableRows(RequestStream<v1::AppendRequest>& requests, const Backend& backend,
                          Work& work, BatchBuilder& builder) {
  const v1::AppendRequest& first = requests.first();
  RowLayout layout;
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend));
  const auto bind = [&](ColumnBinder& binder) { return BindRowColumns(first, binder, layout); };
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach(
      [&](const v1::AppendRequest& request) { return reader.Feed(request.table()); }));
  RB_ASSIGN_OR_RETURN(const RoleTable table, reader.Finish());
  for (const std::string& warning : table.warnings) builder.Warn(warning);
  if (const auto note = table.DroppedRowsNote()) builder.Warn(*note);

  Labels labels;
  if (layout.label.has_value()) {
    RB_ASSIGN_OR_RETURN(labels,
                        ReadDistinctLabels(table.columns[*layout.label], first.positive(), work));
    // Rows cannot be taken back, so a misspelt --positive must not pass for "all negative".
    if (!first.positive().empty() && labels.positive_count == 0 && labels.negative_count > 1) {
      return InvalidArgument("no label is {}, though the table has several; check `positive`",
                             Quoted(first.positive()));
    }
    if (!labels.note.empty()) builder.Warn(labels.note);
  }
  if (!layout.score.has_value() || !layout.label.has_value()) {
    builder.Warn(layout.score.has_value()
                     ? "The table has no label column, so its scores wait for their labels."
                     : "The table has no score column, so it was read as labels alone.");
  }

  size_t id_bytes = 0;
  for (size_t row = 0; layout.id.has_value() && row < table.row_count; ++row) {
    id_bytes += table.columns[*layout.id].text(row).size();
  }
  RB_RETURN_IF_ERROR(builder.Expect(table.row_count, id_bytes));
  for (size_t row = 0; row < table.row_count; ++row) {
    const absl::Status status = AddTableRow(table, layout, labels, row, builder);
    if (!status.ok()) {
      return InvalidArgument("line {}: {}", table.lines.Line(row), std::string(status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
