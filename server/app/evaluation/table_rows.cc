#include "server/app/evaluation/table_rows.h"

#include <cmath>

#include "core/base/status.h"
#include "core/table/labels.h"

namespace rankbound::server {
namespace {

absl::StatusOr<std::vector<double>> TakeMasses(Column& column, const LineMap& lines, bool whole) {
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const double value = column.numbers[row];
    if (value < 0 || !std::isfinite(value) || (whole && value != std::floor(value))) {
      return InvalidArgument(
          "line {}, column {}: {} is not {}", lines.Line(row), Quoted(column.name), value,
          whole ? "a count, which is a whole number from 0 up; for sampling weights use `weight`"
                : "a weight, which is finite and 0 or more; a weight of 0 "
                  "drops the row");
    }
  }
  return std::move(column.numbers);
}

std::vector<uint64_t> SubjectIdsOf(const Column& column) {
  std::vector<uint64_t> by_code;
  by_code.reserve(column.values.size());
  for (const std::string& name : column.values) by_code.push_back(SubjectId(name));
  std::vector<uint64_t> ids;
  ids.reserve(column.codes.size());
  for (const uint32_t code : column.codes) ids.push_back(by_code[code]);
  return ids;
}

void TakeSegments(Column& column, ScoredRows& rows) {
  rows.input.set_by(column.name);
  rows.segments = std::move(column.codes);
  rows.segment_names = std::move(column.values);
  const auto unnamed = static_cast<uint32_t>(rows.segment_names.size());
  rows.segment_names.emplace_back();
  for (uint32_t& code : rows.segments) code = code == Column::kMissing ? unnamed : code;
}

template <typename T>
void Repeat(std::vector<T>& column) {
  const size_t size = column.size();
  column.resize(2 * size);
  std::copy_n(column.begin(), size, column.begin() + size);
}

}  // namespace

TableRows::TableRows(ColumnNames names, TableOptions options, const Backend& backend,
                     bool wants_digest, Work& work)
    : names_(std::move(names)),
      work_(work),
      reader_(
          std::move(options), [this](ColumnBinder& binder) { return Bind(binder); }, backend,
          work) {
  if (wants_digest) digest_.emplace();
}

absl::Status TableRows::Bind(ColumnBinder& binder) {
  const Header& header = binder.header();
  if (names_.binned && names_.label.empty() && names_.count.empty() && header.Has("positives")) {
    if (names_.positives.empty()) names_.positives = "positives";
    if (names_.negatives.empty()) names_.negatives = "negatives";
  }
  if (names_.binned && names_.scores[0].empty() && header.Has("bin")) names_.scores[0] = "bin";
  if (names_.positives.empty() != names_.negatives.empty() ||
      (!names_.positives.empty() &&
       !(names_.label + names_.positive + names_.count + names_.weight + names_.subject).empty())) {
    return InvalidArgument(
        "`positives` and `negatives` go together, and replace `label`, `positive`, `count`, "
        "`weight` and `subject`");
  }
  if (names_.positives.empty()) {
    RB_ASSIGN_OR_RETURN(slots_.label, binder.Bind(Role::kLabel, names_.label));
  }
  RB_ASSIGN_OR_RETURN(slots_.positives, binder.BindIfNamed(names_.positives, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.negatives, binder.BindIfNamed(names_.negatives, ReadAs::kNumber));
  for (const std::string& name : names_.scores) {
    RB_ASSIGN_OR_RETURN(slots_.scores.emplace_back(), binder.Bind(Role::kScore, name));
  }
  RB_ASSIGN_OR_RETURN(slots_.count, binder.BindIfNamed(names_.count, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.weight, binder.BindIfNamed(names_.weight, ReadAs::kNumber));
  RB_ASSIGN_OR_RETURN(slots_.subject, binder.BindIfNamed(names_.subject, ReadAs::kText));
  RB_ASSIGN_OR_RETURN(
      slots_.by, binder.BindIfNamed(names_.by, ReadAs::kText, ColumnBinder::Cells::kMayBeMissing));
  if (!slots_.subject) binder.WatchIds(slots_.by);
  return absl::OkStatus();
}

absl::Status TableRows::Feed(std::string_view bytes) {
  if (digest_) digest_->Add(bytes);
  return reader_.Feed(bytes);
}

absl::StatusOr<ScoredRows> TableRows::Finish() {
  RB_ASSIGN_OR_RETURN(RoleTable table, reader_.Finish());
  ScoredRows rows{.binned = names_.binned, .warnings = std::move(table.warnings)};
  rows.input.set_row_count(static_cast<int64_t>(table.row_count));
  rows.input.set_dropped_rows(table.dropped_rows);
  if (digest_) rows.input.set_digest(digest_->Finish());

  for (const Slot slot : slots_.scores) {
    rows.input.add_scores(table[slot].name);
    rows.scores.push_back(std::move(table[slot].numbers));
  }
  if (slots_.count) {
    RB_ASSIGN_OR_RETURN(rows.counts, TakeMasses(table[*slots_.count], table.lines, /*whole=*/true));
  }
  if (slots_.weight) {
    RB_ASSIGN_OR_RETURN(rows.weights,
                        TakeMasses(table[*slots_.weight], table.lines, /*whole=*/false));
  }
  if (slots_.subject) {
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(uint64_t) * table.row_count, "the subjects"));
    rows.subjects = SubjectIdsOf(table[*slots_.subject]);
  }
  if (slots_.by) TakeSegments(table[*slots_.by], rows);
  RB_RETURN_IF_ERROR(TakeClasses(table, rows));
  if (auto note = table.DroppedRowsNote()) rows.notes.push_back(*std::move(note));
  return rows;
}

absl::Status TableRows::TakeClasses(RoleTable& table, ScoredRows& rows) {
  if (slots_.label) {
    RB_ASSIGN_OR_RETURN(Labels labels, ReadLabels(table[*slots_.label], {names_.positive}, work_));
    rows.labels = std::move(labels.is_positive);
    rows.input.set_label(table[*slots_.label].name);
    rows.input.set_positive(labels.positive);
    if (!labels.note.empty()) rows.notes.push_back(labels.note);
    return absl::OkStatus();
  }
  // Each line becomes a row of positives and a row of negatives.
  RB_RETURN_IF_ERROR(work_.Reserve(3 * sizeof(double) * table.row_count, "the counts"));
  for (const bool positive : {true, false}) {
    RB_ASSIGN_OR_RETURN(const std::vector<double> counts,
                        TakeMasses(table[positive ? *slots_.positives : *slots_.negatives],
                                   table.lines, /*whole=*/true));
    rows.counts.insert(rows.counts.end(), counts.begin(), counts.end());
    rows.labels.insert(rows.labels.end(), counts.size(), positive);
  }
  Repeat(rows.scores[0]);
  Repeat(rows.segments);
  return absl::OkStatus();
}

}  // namespace rankbound::server
