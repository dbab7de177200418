#include "server/app/evaluation/table_rows.h"

#include <cmath>

#include "core/base/status.h"
#include "core/table/labels.h"

namespace rankbound::server {
namespace {

// Reading every id of a large file would cost more than the evaluation.
constexpr size_t kOpeningBytes = 2 << 20;

TableOptions Selecting(TableOptions options, ColumnSelector select) {
  options.select = std::move(select);
  return options;
}

absl::StatusOr<std::vector<double>> TakeMasses(Column& column, const LineMap& lines, bool whole) {
  for (size_t row = 0; row < column.numbers.size(); ++row) {
    const double value = column.numbers[row];
    if (value < 0 || !std::isfinite(value) || (whole && value != std::floor(value))) {
      return InvalidArgument("line {}, column {}: {} is not {}", lines.Line(row),
                             Quoted(column.name), value,
                             whole ? "a count, which is a whole number from 0 up; for sampling "
                                     "weights use --weight"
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

TableRows::TableRows(ColumnNames names, TableOptions options, const TableLimits& limits,
                     bool wants_digest, Work& work)
    : names_(std::move(names)),
      options_(std::move(options)),
      limits_(limits),
      work_(work),
      reader_(Selecting(options_, [this](const Header& header) { return Select(header); }), limits,
              work) {
  if (wants_digest) digest_.emplace();
}

// In order: the label or the two class counts, the scores, then those of count, weight, subject
// and segment that are given.
absl::StatusOr<std::vector<ColumnRequest>> TableRows::Select(const Header& header) {
  if (names_.binned && names_.label.empty() && names_.count.empty() && header.Has("positives")) {
    if (names_.positives.empty()) names_.positives = "positives";
    if (names_.negatives.empty()) names_.negatives = "negatives";
  }
  if (names_.binned && names_.scores[0].empty() && header.Has("bin")) names_.scores[0] = "bin";
  if (names_.positives.empty() != names_.negatives.empty() ||
      (!names_.positives.empty() &&
       !(names_.label + names_.positive + names_.count + names_.weight + names_.subject).empty())) {
    return InvalidArgument(
        "--positives and --negatives go together, and replace --label, --positive, --count, "
        "--weight and --subject");
  }
  std::vector<ColumnRequest> columns;
  if (names_.positives.empty()) {
    RB_ASSIGN_OR_RETURN(const size_t label, header.Find(Role::kLabel, names_.label));
    columns.push_back({label, ReadAs::kCategory, /*required=*/true});
  }
  const auto add = [&](const std::string& name, ReadAs as, bool required = true) -> absl::Status {
    if (name.empty()) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(const size_t index, header.Find(name));
    columns.push_back({index, as, required});
    return absl::OkStatus();
  };
  RB_RETURN_IF_ERROR(add(names_.positives, ReadAs::kNumber));
  RB_RETURN_IF_ERROR(add(names_.negatives, ReadAs::kNumber));
  for (const std::string& name : names_.scores) {
    RB_ASSIGN_OR_RETURN(const size_t score, header.Find(Role::kScore, name));
    if (score == columns.front().index) {
      return InvalidArgument(
          "column {} cannot be both the label and a score; check --label and --score",
          Quoted(header.name(score)));
    }
    columns.push_back({score, ReadAs::kNumber, /*required=*/true});
  }
  RB_RETURN_IF_ERROR(add(names_.count, ReadAs::kNumber));
  RB_RETURN_IF_ERROR(add(names_.weight, ReadAs::kNumber));
  RB_RETURN_IF_ERROR(add(names_.subject, ReadAs::kText));
  RB_RETURN_IF_ERROR(add(names_.by, ReadAs::kText, /*required=*/false));
  if (names_.subject.empty()) id_column_ = header.Guess(Role::kId);
  return columns;
}

absl::Status TableRows::Feed(std::string_view bytes) {
  if (digest_) digest_->Add(bytes);
  opening_.append(bytes.substr(0, kOpeningBytes - opening_.size()));
  return reader_.Feed(bytes);
}

absl::StatusOr<ScoredRows> TableRows::Finish() {
  RB_ASSIGN_OR_RETURN(Table table, reader_.Finish());
  ScoredRows rows{.binned = names_.binned, .warnings = std::move(table.warnings)};
  rows.input.set_row_count(static_cast<int64_t>(table.row_count));
  rows.input.set_dropped_rows(table.dropped_rows);
  if (digest_) rows.input.set_digest(digest_->Finish());

  auto column = table.columns.begin() + (names_.positives.empty() ? 1 : 2);
  for (size_t scorer = 0; scorer < names_.scores.size(); ++scorer, ++column) {
    rows.input.add_scores(column->name);
    rows.scores.push_back(std::move(column->numbers));
  }
  if (!names_.count.empty()) {
    RB_ASSIGN_OR_RETURN(rows.counts, TakeMasses(*column++, table.lines, /*whole=*/true));
  }
  if (!names_.weight.empty()) {
    RB_ASSIGN_OR_RETURN(rows.weights, TakeMasses(*column++, table.lines, /*whole=*/false));
  }
  if (!names_.subject.empty()) {
    RB_RETURN_IF_ERROR(work_.Reserve(8 * table.row_count, "the subjects"));
    rows.subjects = SubjectIdsOf(*column++);
  }
  if (!names_.by.empty()) TakeSegments(*column, rows);
  RB_RETURN_IF_ERROR(TakeClasses(table, rows));
  if (auto warning = RepeatedIdWarning()) rows.warnings.push_back(*std::move(warning));
  return rows;
}

absl::Status TableRows::TakeClasses(Table& table, ScoredRows& rows) {
  if (names_.positives.empty()) {
    RB_ASSIGN_OR_RETURN(Labels labels, ReadLabels(table.columns[0], {names_.positive}, work_));
    rows.labels = std::move(labels.is_positive);
    rows.input.set_label(table.columns[0].name);
    rows.input.set_positive(labels.positive);
    if (!labels.note.empty()) rows.notes.push_back(labels.note);
    return absl::OkStatus();
  }
  // Each line becomes a row of positives and a row of negatives.
  RB_RETURN_IF_ERROR(work_.Reserve(24 * table.row_count, "the counts"));
  for (const bool positive : {true, false}) {
    RB_ASSIGN_OR_RETURN(const std::vector<double> counts,
                        TakeMasses(table.columns[!positive], table.lines, /*whole=*/true));
    rows.counts.insert(rows.counts.end(), counts.begin(), counts.end());
    rows.labels.insert(rows.labels.end(), counts.size(), positive);
  }
  Repeat(rows.scores[0]);
  Repeat(rows.segments);
  return absl::OkStatus();
}

std::optional<std::string> TableRows::RepeatedIdWarning() {
  if (!id_column_) return std::nullopt;
  if (opening_.size() == kOpeningBytes) opening_.resize(opening_.rfind('\n') + 1);
  const auto only_ids = [this](const Header&) {
    return std::vector<ColumnRequest>{{*id_column_, ReadAs::kText}};
  };
  // An opening that cannot be read alone, such as part of a compressed file, gives no warning.
  const absl::StatusOr<Table> table =
      ReadTable(opening_, Selecting(options_, only_ids), limits_, work_);
  if (!table.ok()) return std::nullopt;
  const Column& ids = table->columns[0];
  std::vector<bool> seen(ids.values.size());
  for (size_t row = 0; row < ids.codes.size(); ++row) {
    if (ids.codes[row] == Column::kMissing) continue;
    if (seen[ids.codes[row]]) {
      return fmt::format(
          "Column {0} repeats values, such as {1} on line {2}. Rows of one subject are not "
          "independent, and the bounds would be too narrow: pass {0} as --subject.",
          Quoted(ids.name), Quoted(ids.text(row)), table->lines.Line(row));
    }
    seen[ids.codes[row]] = true;
  }
  return std::nullopt;
}

}  // namespace rankbound::server
