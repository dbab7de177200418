#include "server/app/monitor/table_rows.h"

#include <cmath>

#include "core/table/labels.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {
namespace {

// Where each role's column lies in the table that is read.
struct RowLayout {
  std::optional<size_t> id, score, label, time, segment;
};

absl::StatusOr<std::vector<ColumnRequest>> ChooseRowColumns(const v1::AppendRequest& request,
                                                            const Header& header,
                                                            RowLayout& layout) {
  std::vector<ColumnRequest> columns;
  const auto choose = [&](Role role, const std::string& name, bool required, ReadAs as,
                          std::optional<size_t>& place) {
    std::optional<size_t> index = header.Guess(role);
    if (required || !name.empty()) {
      RB_ASSIGN_OR_RETURN(index, header.Find(role, name));
    }
    if (!index.has_value()) return absl::OkStatus();
    place = columns.size();
    columns.push_back({*index, as, required});
    return absl::OkStatus();
  };
  RB_RETURN_IF_ERROR(choose(Role::kId, request.id(), false, ReadAs::kText, layout.id));
  const bool whole_rows = !layout.id.has_value();
  RB_RETURN_IF_ERROR(
      choose(Role::kScore, request.score(), whole_rows, ReadAs::kNumber, layout.score));
  RB_RETURN_IF_ERROR(choose(Role::kLabel, request.label(), whole_rows || !layout.score.has_value(),
                            ReadAs::kCategory, layout.label));
  RB_RETURN_IF_ERROR(choose(Role::kTime, request.time(), false, ReadAs::kText, layout.time));
  if (!request.by().empty()) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(request.by()));
    layout.segment = columns.size();
    columns.push_back({index, ReadAs::kText});
  }
  return columns;
}

// Whether each distinct label is positive.
absl::StatusOr<Labels> ReadDistinctLabels(const Column& column, const std::string& positive,
                                          Work& work) {
  if (column.values.empty()) return Labels();
  Column distinct = {.name = column.name, .type = ColumnType::kText, .values = column.values};
  for (uint32_t code = 0; code < column.values.size(); ++code) distinct.codes.push_back(code);
  return ReadLabels(distinct, {.positive = positive, .positive_may_be_absent = true}, work);
}

std::optional<double> SecondsOfTime(std::string_view text) {
  if (std::optional<double> number = ParseNumber(text)) {
    // No time in seconds is this large, so the unit is a finer one.
    for (int unit = 0; unit < 3 && *number > 1e11; ++unit) *number /= 1000;
    return number;
  }
  for (const char* format :
       {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S%Ez",
        "%Y-%m-%d %H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S UTC", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(format, std::string(text), &time, nullptr)) {
      return absl::ToDoubleSeconds(time - absl::UnixEpoch());
    }
  }
  return std::nullopt;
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
  const auto select = [&](const Header& header) { return ChooseRowColumns(first, header, layout); };
  RB_ASSIGN_OR_RETURN(const Table table, ReadTable(requests, select, backend, work));
  for (const std::string& warning : table.warnings) builder.Warn(warning);
  if (table.dropped_rows > 0) {
    builder.Warn(fmt::format("Rows dropped for a missing cell: {}.", table.dropped_rows));
  }

  Labels labels;
  if (layout.label.has_value()) {
    RB_ASSIGN_OR_RETURN(labels,
                        ReadDistinctLabels(table.columns[*layout.label], first.positive(), work));
    // Rows cannot be taken back, so a misspelt --positive must not pass for "all negative".
    if (!first.positive().empty() && labels.positive_count == 0 && labels.negative_count > 1) {
      return InvalidArgument("no label is {}, though the table has several; check --positive",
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
