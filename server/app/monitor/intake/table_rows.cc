#include "server/app/monitor/intake/batch_builder.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/rounding.h"
#include "core/sample/column_hints.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"
#include "core/table/text.h"
#include "core/table/times.h"
#include "server/app/monitor/intake/design_columns.h"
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
  std::vector<Slot> possible_times;  // Only if there is no `time`.
  // The request names the label, and no column is left that could hold scores.
  bool is_meant_as_labels = false;
};

// The column of a promoted challenger holds the champion's scores, unless the request names one.
absl::StatusOr<std::string> NameOfScoreColumn(const v1::AppendRequest& request,
                                              const BatchBuilder& builder, ColumnBinder& binder) {
  const Header& header = binder.header();
  const std::string& champion = builder.dialect().champion;
  if (builder.scorer() > 0 || champion.empty() || !header.Has(champion)) return request.score();
  if (request.score().empty()) return champion;
  RB_ASSIGN_OR_RETURN(const size_t named, header.Find(request.score()));
  if (header.Find(champion).value_or(named) != named) {
    binder.Warn(fmt::format(
        "The champion's scores were read from column {}, as `score` says, and not from {}, which "
        "is named after the challenger that was promoted.",
        Quoted(header.name(named)), Quoted(champion)));
  }
  return request.score();
}

// A batch may lack labels, so they cannot show whether such columns agree.
void WarnOfOtherLabels(Slot label, ColumnBinder& binder) {
  std::vector<std::string> others;
  for (const size_t index : binder.TakeRivals(Role::kLabel))
    others.push_back(binder.header().name(index));
  if (others.empty()) return;
  binder.Warn(fmt::format(
      "The labels are those of column {}, and not of {}. Say which you mean with `label`.",
      Quoted(binder.header().name(binder.IndexOf(label))), QuotedList(others)));
}

std::set<size_t> BoundColumns(const ColumnBinder& binder) {
  std::set<size_t> bound;
  for (const ColumnRequest& column : binder.requests()) bound.insert(column.index);
  return bound;
}

bool HasUnusedColumns(const v1::AppendRequest& request, const ColumnBinder& binder) {
  std::set<size_t> used = BoundColumns(binder);
  if (binder.header().Has(request.time()))
    used.insert(binder.header().Find(request.time()).value_or(0));
  return used.size() < binder.header().size();
}

// With ids, a table may bring scores alone, or labels alone.
absl::Status BindRowColumns(const v1::AppendRequest& request, const BatchBuilder& builder,
                            ColumnBinder& binder, RowLayout& layout) {
  using enum ColumnBinder::Cells;
  const Header& header = binder.header();
  RB_ASSIGN_OR_RETURN(layout.id, binder.BindIfPresent(Role::kId, request.id()));
  // The monitor settles the spelling of ids, whichever way they come.
  if (layout.id) binder.Spell(*layout.id, ColumnBinder::Spelling::Kind::kAsWritten);
  const auto bind = [&](Role role, const std::string& name, bool needed) {
    const ColumnBinder::Cells cells = role == Role::kLabel ? kRequired : kMayBeMissing;
    return needed ? absl::StatusOr<std::optional<Slot>>(binder.Bind(role, name, cells))
                  : binder.BindIfPresent(role, name);
  };
  const std::vector<std::string>& challengers = builder.dialect().challengers;
  for (size_t scorer = 1; scorer <= challengers.size(); ++scorer) {
    const std::string& name = challengers[scorer - 1];
    if (name.empty() || !header.Has(name)) continue;
    if (scorer == builder.scorer() && !request.score().empty()) continue;
    RB_ASSIGN_OR_RETURN(layout.scores[scorer],
                        binder.BindIfNamed(name, ReadAs::kNumber, kMayBeMissing));
  }
  RB_ASSIGN_OR_RETURN(const std::string score, NameOfScoreColumn(request, builder, binder));
  const bool has_scores = layout.has_scores() || !score.empty() || header.Guess(Role::kScore);
  RB_ASSIGN_OR_RETURN(layout.label, bind(Role::kLabel, request.label(), !layout.id || !has_scores));
  if (std::optional<Slot>& own = layout.scores[builder.scorer()]; !own.has_value()) {
    RB_ASSIGN_OR_RETURN(own, bind(Role::kScore, score, !layout.id));
  }
  if (layout.scores[0].has_value()) {
    RB_ASSIGN_OR_RETURN(layout.time, binder.BindIfPresent(Role::kTime, request.time()));
  }
  RB_ASSIGN_OR_RETURN(layout.segment,
                      binder.BindIfNamed(request.by(), ReadAs::kText, kMayBeMissing));
  if (layout.segment) binder.Spell(*layout.segment, ColumnBinder::Spelling::Kind::kShown);
  if (layout.label) WarnOfOtherLabels(*layout.label, binder);
  return absl::OkStatus();
}

// Call it once every other column is bound.
absl::Status WatchPossibleTimes(const v1::AppendRequest& request, ColumnBinder& binder,
                                RowLayout& layout) {
  if (layout.time || !layout.scores[0]) return absl::OkStatus();
  const Header& header = binder.header();
  std::set<size_t> taken = BoundColumns(binder);
  for (const std::string& name : request.ignore()) {
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(name));
    taken.insert(index);
  }
  for (size_t index = 0; index < header.size(); ++index) {
    if (!taken.contains(index) && IsNamedLikeATimeOfEvents(header.name(index)))
      layout.possible_times.push_back(binder.Watch(index, ReadAs::kCategory));
  }
  return absl::OkStatus();
}

// Rows with no time get that of their arrival, which cannot be undone. That suits live rows, but
// would put the rows of weeks into one window.
absl::Status CheckUnusedTimes(const Column& column, const std::string& given_format,
                              BatchBuilder& builder) {
  constexpr size_t kValuesToRead = 200;
  constexpr double kSecondsADay = 86'400;
  const std::string format = TimeFormatOf(column.values, given_format);
  const size_t step = 1 + column.values.size() / kValuesToRead;
  std::vector<double> times;
  for (size_t code = 0; code < column.values.size(); code += step) {
    if (const auto seconds = SecondsOfTime(column.values[code], format); seconds.ok())
      times.push_back(*seconds);
  }
  if (2 * times.size() * step <= column.values.size()) return absl::OkStatus();
  const std::string advice =
      fmt::format("are the times of the rows, use {}, and if not, use {}",
                  OptionText("time", column.name), OptionText("ignore", column.name));
  if (const auto [first, last] = std::ranges::minmax(times); last - first > kSecondsADay) {
    return InvalidArgument(
        "column {} holds times of several days, but every row would get the time of its arrival; "
        "if those {}",
        Quoted(column.name), advice);
  }
  builder.Warn(fmt::format("Every row got the time of its arrival. If the times in column {} {}.",
                           Quoted(column.name), advice));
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

absl::Status AddTableRow(const RoleTable& table, const RowLayout& layout,
                         const DesignColumns& design, const Labels& labels, size_t row,
                         BatchBuilder& builder) {
  const auto text = [&](std::optional<size_t> place) {
    return place.has_value() ? table.columns[*place].text(row) : std::string_view();
  };
  IncomingRow incoming = {.id = text(layout.id),
                          .should_have_score = layout.scores[builder.scorer()].has_value(),
                          .segment = text(layout.segment)};
  design.Fill(table, row, incoming);
  for (size_t scorer = 0; scorer < layout.scores.size(); ++scorer) {
    if (const auto slot = layout.scores[scorer]) {
      incoming.scores[scorer] = table.columns[*slot].numbers[row];
    }
  }
  if (!text(layout.label).empty()) {
    incoming.positive = labels.is_positive[table.columns[*layout.label].codes[row]] != 0;
  }
  if (layout.time.has_value()) {
    const std::string_view time = text(layout.time);
    if (std::isnan(incoming.scores[0]) && IsMissingMarker(Trim(time))) {
      incoming.seconds = NAN;
    } else if (time.empty()) {
      return InvalidArgument("column {} has no time", Quoted(table[*layout.time].name));
    } else {
      RB_ASSIGN_OR_RETURN(incoming.seconds, SecondsOfTime(time, table.time_format));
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
  DesignColumns design(first, builder, options.joins_spellings.value_or(true));
  const auto bind = [&](ColumnBinder& binder) -> absl::Status {
    RB_RETURN_IF_ERROR(BindRowColumns(first, builder, binder, layout));
    RB_RETURN_IF_ERROR(design.Bind(layout.id, layout.scores[0].has_value(), binder));
    layout.is_meant_as_labels = !first.label().empty() && !HasUnusedColumns(first, binder);
    return WatchPossibleTimes(first, binder, layout);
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
  for (const Slot slot : layout.possible_times)
    RB_RETURN_IF_ERROR(CheckUnusedTimes(table[slot], table.time_format, builder));

  RB_RETURN_IF_ERROR(design.Inspect(table, layout.label, work));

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
  if (layout.has_scores() ? !layout.label.has_value() : !layout.is_meant_as_labels) {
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
    const absl::Status status = AddTableRow(table, layout, design, labels, row, builder);
    if (!status.ok()) {
      return Error(status.code(), "{}: {}", table.lines.Place(row), std::string(status.message()));
    }
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
