#include "server/app/monitor/intake/batch_builder.h"

#include <algorithm>
#include <cmath>

#include "core/base/rounding.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"
#include "core/table/times.h"
#include "server/app/table/role_reader.h"

namespace rankbound::server {
namespace {

// Where each role's column lies in the table that is read.
struct RowLayout {
  bool has_scores() const {
    return std::any_of(scores.begin(), scores.end(), [](auto slot) { return slot.has_value(); });
  }

  std::optional<Slot> id, label, time, segment;
  std::array<std::optional<Slot>, 1 + kMostChallengers> scores;
};

// With ids, a table may bring scores alone, or labels alone.
absl::Status BindRowColumns(const v1::AppendRequest& request, const BatchBuilder& builder,
                            ColumnBinder& binder, RowLayout& layout) {
  using enum ColumnBinder::Cells;
  const Header& header = binder.header();
  RB_ASSIGN_OR_RETURN(layout.id, binder.BindIfPresent(Role::kId, request.id()));
  // The monitor settles the spelling of ids, whichever way they come.
  if (layout.id) binder.Spell(*layout.id, ColumnBinder::Spelling::Kind::kAsWritten);
  const auto bind = [&](Role role, const std::string& name, bool needed) {
    return needed ? absl::StatusOr<std::optional<Slot>>(binder.Bind(role, name))
                  : binder.BindIfPresent(role, name);
  };
  const std::vector<std::string>& challengers = builder.dialect().challengers;
  for (size_t scorer = 1; scorer <= challengers.size(); ++scorer) {
    const std::string& name = challengers[scorer - 1];
    if (!header.Has(name) || (scorer == builder.scorer() && !request.score().empty())) continue;
    RB_ASSIGN_OR_RETURN(layout.scores[scorer],
                        binder.BindIfNamed(name, ReadAs::kNumber, kMayBeMissing));
  }
  const bool has_scores =
      layout.has_scores() || !request.score().empty() || header.Guess(Role::kScore);
  RB_ASSIGN_OR_RETURN(layout.label, bind(Role::kLabel, request.label(), !layout.id || !has_scores));
  if (std::optional<Slot>& own = layout.scores[builder.scorer()]; !own.has_value()) {
    RB_ASSIGN_OR_RETURN(own, bind(Role::kScore, request.score(), !layout.id));
  }
  if (layout.scores[0].has_value()) {
    RB_ASSIGN_OR_RETURN(layout.time, binder.BindIfPresent(Role::kTime, request.time()));
  }
  RB_ASSIGN_OR_RETURN(layout.segment,
                      binder.BindIfNamed(request.by(), ReadAs::kText, kMayBeMissing));
  if (layout.segment) binder.Spell(*layout.segment, ColumnBinder::Spelling::Kind::kShown);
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

absl::Status AddTableRow(const RoleTable& table, const RowLayout& layout, const Labels& labels,
                         size_t row, BatchBuilder& builder) {
  const auto text = [&](std::optional<size_t> place) {
    return place.has_value() ? table.columns[*place].text(row) : std::string_view();
  };
  IncomingRow incoming = {.id = text(layout.id), .segment = text(layout.segment)};
  for (size_t scorer = 0; scorer < layout.scores.size(); ++scorer) {
    if (const auto slot = layout.scores[scorer]) {
      incoming.scores[scorer] = table.columns[*slot].numbers[row];
    }
  }
  if (!text(layout.label).empty()) {
    incoming.positive = labels.is_positive[table.columns[*layout.label].codes[row]] != 0;
  }
  if (layout.time.has_value() && !std::isnan(incoming.scores[0])) {
    if (text(layout.time).empty())
      return InvalidArgument("column {} has no time", Quoted(table[*layout.time].name));
    RB_ASSIGN_OR_RETURN(incoming.seconds, SecondsOfTime(text(layout.time), table.time_format));
  }
  return builder.Add(incoming);
}

}  // namespace

absl::Status AddTableRows(RequestStream<v1::AppendRequest>& requests, const Backend& backend,
                          Work& work, BatchBuilder& builder) {
  const v1::AppendRequest& first = requests.first();
  RowLayout layout;
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend));
  const auto bind = [&](ColumnBinder& binder) {
    return BindRowColumns(first, builder, binder, layout);
  };
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach(
      [&](const v1::AppendRequest& request) { return reader.Feed(request.table()); }));
  RB_ASSIGN_OR_RETURN(RoleTable table, reader.Finish());
  for (const std::string& warning : table.warnings) builder.Warn(warning);
  if (table.dropped_rows > 0) {
    builder.Warn(fmt::format(
        "Rows dropped for a missing cell: {}. The bounds are about rows that have none missing.",
        WithCommas(table.dropped_rows)));
  }
  if (layout.id.has_value()) {
    if (auto rounded = RoundedIdWarning(table[*layout.id].name, table[*layout.id].values))
      builder.Warn(*std::move(rounded));
  }
  if (layout.time.has_value())
    table.time_format = TimeFormatOf(table[*layout.time].values, table.time_format);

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
  if (!layout.has_scores() || !layout.label.has_value()) {
    builder.Warn(layout.has_scores()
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
      return InvalidArgument("{}: {}", table.lines.Place(row), std::string(status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
