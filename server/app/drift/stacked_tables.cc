#include "server/app/drift/stacked_tables.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/drift/column_screen.h"
#include "core/drift/related_rows.h"
#include "core/drift/stacked_rows.h"
#include "core/table/spellings.h"
#include "server/app/drift/compared_table.h"
#include "server/app/model/labelled_data.h"
#include "server/app/model/row_selection.h"

namespace rankbound::server {
namespace {

// Some of a table's columns, found by name as a caller's names are.
class SlotsByName {
 public:
  SlotsByName(const RoleTable& table, std::span<const Slot> slots) : slots_(slots) {
    std::vector<std::string> names;
    for (const Slot slot : slots) names.push_back(table[slot].name);
    header_ = Header(std::move(names));
  }

  std::optional<Slot> Find(const std::string& name) const {
    if (!header_.Has(name)) return std::nullopt;
    const absl::StatusOr<size_t> place = header_.Find(name);
    return place.ok() ? std::optional(slots_[*place]) : std::nullopt;
  }

 private:
  std::span<const Slot> slots_;
  Header header_;
};

Column FilledColumn(const std::string& name, size_t rows, double value) {
  return {.name = name, .numbers = std::vector<double>(rows, value)};
}

class TableStacker {
 public:
  TableStacker(const v1::DriftRequest& request, std::array<ComparedTable, 2> tables, Work& work)
      : request_(request), tables_(std::move(tables)), work_(work) {}

  absl::StatusOr<StackedTables> Run() && {
    RB_RETURN_IF_ERROR(CheckNamesExist());
    const size_t rows = newer().table.row_count + baseline().table.row_count;
    // The labels, a column while it is stacked, and a subject with its name and its place in a map.
    RB_RETURN_IF_ERROR(work_.Reserve(rows * (1 + 6 * sizeof(double) + sizeof(std::string)),
                                     "joining the two tables"));
    data_.examples.is_positive.resize(rows);
    std::fill_n(data_.examples.is_positive.begin(), newer().table.row_count, 1);
    StackLinesAndWarnings();
    for (const size_t side : {0, 1}) RB_RETURN_IF_ERROR(AddColumnsOfZeros(side));
    RB_RETURN_IF_ERROR(StackFeatures());
    RB_RETURN_IF_ERROR(FindScoreAndGrade());
    if (newer().subject) subject_ = StackedRole(&ComparedTable::subject);
    if (!request_.weight().empty()) weight_ = StackedRole(&ComparedTable::weight);
    RB_RETURN_IF_ERROR(Inspect(/*side=*/0));
    if (WatchesMore(baseline(), newer())) RB_RETURN_IF_ERROR(Inspect(/*side=*/1));
    RB_RETURN_IF_ERROR(TakeDesign());
    return std::move(*this).Result();
  }

 private:
  ComparedTable& newer() { return tables_[0]; }
  ComparedTable& baseline() { return tables_[1]; }

  absl::Status CheckNamesExist() {
    if (!request_.weight().empty() && !baseline().weight)
      RB_RETURN_IF_ERROR(newer().header.Find(request_.weight()).status());
    for (const auto* names : {&request_.ignore(), &request_.feature()}) {
      for (const std::string& name : *names) {
        if (!baseline().header.Has(name)) RB_RETURN_IF_ERROR(newer().header.Find(name).status());
      }
    }
    return absl::OkStatus();
  }

  void StackLinesAndWarnings() {
    const RoleTable& first = newer().table;
    data_.lines = first.lines;
    const int64_t last_line = first.lines.Line(first.row_count - 1);
    const std::string& name = baseline().input.source();
    data_.lines.StartPart(name.empty() ? "baseline" : name, last_line);
    data_.lines.Append(baseline().table.lines, first.row_count, last_line);
    data_.warnings = first.warnings;
    for (const std::string& warning : baseline().table.warnings) {
      if (std::ranges::count(first.warnings, warning) == 0)
        data_.warnings.push_back("In the baseline: " + warning);
    }
  }

  // Two files often spell one category in two ways, which would look like a shift.
  void SettleSpellings(Column& column) {
    const std::optional<bool> joins = newer().table.joins_spellings;
    if (joins == true) JoinLooseSpellings(column.values, column.codes);
    if (joins || column.values.size() > column.size() / 2) return;
    if (const auto warning = NearMissWarning(column.name, column.values, "values"))
      data_.warnings.push_back(*warning + " To read them as one, use `spellings=join`.");
  }

  // LIBSVM leaves out zeros, so such a table has every column that another one has.
  absl::Status AddColumnsOfZeros(size_t side) {
    ComparedTable& own = tables_[side];
    const ComparedTable& other = tables_[1 - side];
    if (own.header.kind() != Header::Kind::kSparse || other.header.kind() != own.header.kind())
      return absl::OkStatus();
    const Header present = own.table.header();
    for (const Slot slot : other.features) {
      if (present.Has(other.table[slot].name)) continue;
      RB_RETURN_IF_ERROR(work_.Reserve(sizeof(double) * own.table.row_count, "a column of zeros"));
      own.features.push_back(own.table.columns.size());
      own.table.columns.push_back(FilledColumn(other.table[slot].name, own.table.row_count, 0));
    }
    return absl::OkStatus();
  }

  absl::Status StackFeatures() {
    const SlotsByName in_baseline(baseline().table, baseline().features);
    std::vector<bool> is_taken(baseline().table.columns.size());
    for (const Slot slot : newer().features) {
      RB_RETURN_IF_ERROR(work_.Check());
      const std::string name = newer().table[slot].name;
      const std::optional<Slot> other = in_baseline.Find(name);
      if (!other || is_taken[*other]) {
        result_.left_out.push_back(LeftOut(name, v1::LEFT_OUT_REASON_ONLY_IN_TABLE));
        continue;
      }
      is_taken[*other] = true;
      std::optional<Column> both =
          Stacked(std::move(newer().table[slot]), std::move(baseline().table[*other]));
      if (both) {
        SettleSpellings(data_.examples.columns.emplace_back(*std::move(both)));
        continue;
      }
      result_.left_out.push_back(LeftOut(name, v1::LEFT_OUT_REASON_TYPES_DIFFER));
      data_.warnings.push_back(fmt::format(
          "Column {} was not compared, because its type differs between the tables. If some of its "
          "words stand for a missing cell, name them with `missing_values`. To compare it as "
          "categories, use {}.",
          Quoted(name), OptionText("category_columns", name)));
    }
    for (const Slot slot : baseline().features) {
      if (is_taken[slot]) continue;
      result_.left_out.push_back(
          LeftOut(baseline().table[slot].name, v1::LEFT_OUT_REASON_ONLY_IN_BASELINE));
    }
    if (!data_.examples.columns.empty()) return absl::OkStatus();
    return InvalidArgument(
        "the tables have no column of the same name and type; one starts with {} and `baseline` "
        "with {}",
        Quoted(newer().header.name(0)), Quoted(baseline().header.name(0)));
  }

  absl::Status FindScoreAndGrade() {
    std::vector<std::string> names;
    for (const Column& column : data_.examples.columns) names.push_back(column.name);
    const Header shared(std::move(names));
    const auto spelled = [&](const std::string& name,
                             const char* field) -> absl::StatusOr<std::string> {
      if (name.empty()) return name;
      if (const absl::StatusOr<size_t> place = shared.Find(name); place.ok())
        return shared.name(*place);
      return InvalidArgument(
          "column {} cannot be the `{}`, because it is ignored, has another role, or differs in "
          "type between the tables",
          Quoted(name), field);
    };
    RB_ASSIGN_OR_RETURN(result_.score, spelled(request_.score(), "score"));
    RB_ASSIGN_OR_RETURN(result_.grade, spelled(request_.grade_column(), "grade_column"));
    if (const auto guess = shared.Guess(Role::kScore); guess && result_.score.empty())
      result_.score = shared.name(*guess);
    result_.accepted = {request_.feature().begin(), request_.feature().end()};
    for (const std::string& name : {result_.score, result_.grade}) {
      if (!name.empty()) result_.accepted.push_back(name);
    }
    return absl::OkStatus();
  }

  // Only the weights can be in one table alone. The other's rows then weigh 1.
  std::optional<Column> StackedRole(std::optional<Slot> ComparedTable::* role) {
    const auto cells_of = [&](ComparedTable& own) {
      const std::optional<Slot> slot = own.*role;
      return slot ? std::move(own.table[*slot])
                  : FilledColumn(request_.weight(), own.table.row_count, 1);
    };
    return Stacked(cells_of(newer()), cells_of(baseline()));
  }

  // What is watched and is no id may be a weight.
  static bool IsWatchedAsAnId(const Column& cells) {
    const std::optional<Hint> hint = HintOf(cells.name);
    return hint && hint->is_id();
  }

  static bool WatchesMore(const ComparedTable& one, const ComparedTable& other) {
    const SlotsByName in_other(other.table, other.watched);
    return std::ranges::any_of(one.watched,
                               [&](Slot slot) { return !in_other.Find(one.table[slot].name); });
  }

  // The columns that one table's watch reads, at its slots, with the cells of both tables. The last
  // column says which table a row is from.
  absl::StatusOr<RoleTable> WatchedInBoth(size_t side) {
    const ComparedTable& own = tables_[side];
    const ComparedTable& other = tables_[1 - side];
    const std::vector<uint8_t>& labels = data_.examples.is_positive;
    RB_RETURN_IF_ERROR(work_.Reserve(sizeof(double) * labels.size() * (own.watched.size() + 1),
                                     "inspecting the columns"));
    const SlotsByName in_other(other.table, other.watched);
    RoleTable both;
    both.lines = data_.lines;
    both.columns.resize(own.table.columns.size());
    for (const Slot slot : own.watched) {
      const Column& cells = own.table[slot];
      const std::optional<Slot> match = in_other.Find(cells.name);
      std::array<Column, 2> parts = {
          cells, FilledColumn(cells.name, other.table.row_count, IsWatchedAsAnId(cells) ? NAN : 1)};
      if (match) parts[1] = other.table[*match];
      both[slot] = Stacked(std::move(parts[side]), std::move(parts[1 - side]))
                       .value_or(MissingLike(cells, labels.size()));
    }
    both.columns.push_back({.type = ColumnType::kText,
                            .codes = {labels.begin(), labels.end()},
                            .values = {"baseline", "table"}});
    return both;
  }

  // An id may be in both tables, so they are inspected as one.
  absl::Status Inspect(size_t side) {
    if (tables_[side].watched.empty()) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(RoleTable both, WatchedInBoth(side));
    for (const Slot slot : tables_[side].watched) {
      Column& cells = both[slot];
      if (IsWatchedAsAnId(cells) ? subject_ || NumbersEachTableAfresh(cells, data_.examples)
                                 : weight_.has_value())
        cells = MissingLike(cells, cells.size());
    }
    const InspectionTerms terms = {.has_features = true, .ordinary_option = "feature"};
    RB_ASSIGN_OR_RETURN(const FoundDesign found,
                        tables_[side].watch.Inspect(both, both.columns.size() - 1, terms, work_));
    if (found.subject) subject_ = std::move(both[*found.subject]);
    if (found.weight) weight_ = std::move(both[*found.weight]);
    findings_.insert(findings_.end(), found.findings.begin(), found.findings.end());
    return absl::OkStatus();
  }

  absl::Status TakeDesign() {
    Examples& examples = data_.examples;
    for (const std::optional<Column>* role : {&subject_, &weight_}) {
      if (!*role) continue;
      std::erase_if(examples.columns,
                    [&](const Column& column) { return column.name == (*role)->name; });
      std::erase_if(result_.left_out, [&](const v1::LeftOutColumn& column) {
        return column.name() == (*role)->name;
      });
    }
    if (examples.columns.empty()) return InvalidArgument("the tables share no column to compare");
    if (subject_) examples.subject = SubjectColumn(SubjectIdsOfHashes(*subject_));
    if (weight_) {
      RB_RETURN_IF_ERROR(CheckWeightCap(*weight_));
      RB_RETURN_IF_ERROR(TakeWeights(*weight_, data_));
    }
    if (subject_ || request_.independent_rows()) return absl::OkStatus();
    RB_ASSIGN_OR_RETURN(RelatedRows related, FindRelatedRows(examples, result_.accepted, work_));
    examples.subject = std::move(related.subject);
    result_.obstacle = std::move(related.obstacle);
    if (related.copies > 0) {
      findings_.push_back(fmt::format(
          "{} rows are copies of others, so each row with its copies was taken as one subject.",
          WithCommas(related.copies)));
    }
    if (!related.shared_column.empty()) {
      findings_.push_back(fmt::format(
          "Rows with the very same {} tend to be in the same table, as one person's rows would be, "
          "so they were taken as one subject.",
          Quoted(related.shared_column)));
    }
    return absl::OkStatus();
  }

  absl::Status CheckWeightCap(const Column& weights) const {
    for (size_t row = 0; row < weights.size() && request_.has_max_weight(); ++row) {
      if (!(weights.number(row) > request_.max_weight())) continue;
      return InvalidArgument(
          "`max_weight` is {}, but the row on {} weighs {}; give the largest weight that any row "
          "could have had",
          request_.max_weight(), data_.lines.Place(row), weights.number(row));
    }
    return absl::OkStatus();
  }

  StackedTables Result() && {
    for (const size_t side : {0, 1}) {
      v1::InputSummary& input = tables_[side].input;
      input.set_row_count(std::ranges::count(data_.examples.is_positive, side == 0));
      if (subject_) input.set_subject_column(subject_->name);
      if (weight_) input.set_weight_column(weight_->name);
    }
    newer().input.mutable_findings()->Add(findings_.begin(), findings_.end());
    result_.input = std::move(newer().input);
    result_.baseline_input = std::move(baseline().input);
    result_.examples = std::move(data_.examples);
    result_.warnings = std::move(data_.warnings);
    return std::move(result_);
  }

  const v1::DriftRequest& request_;
  std::array<ComparedTable, 2> tables_;
  Work& work_;
  LabelledData data_;
  std::optional<Column> subject_;  // Read as ReadAs::kHash.
  std::optional<Column> weight_;
  std::vector<std::string> findings_;
  StackedTables result_;
};

}  // namespace

v1::LeftOutColumn LeftOut(const std::string& name, v1::LeftOutReason reason) {
  v1::LeftOutColumn column;
  column.set_name(name);
  column.set_reason(reason);
  return column;
}

absl::StatusOr<StackedTables> ReadStackedTables(RequestStream<v1::DriftRequest>& requests,
                                                const Backend& backend, Work& work) {
  ComparedTableReader newer(requests.first(), /*is_baseline=*/false, backend, work);
  ComparedTableReader baseline(requests.first(), /*is_baseline=*/true, backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const v1::DriftRequest& message) {
    RB_RETURN_IF_ERROR(newer.Add(message));
    return baseline.Add(message);
  }));
  std::array<ComparedTable, 2> tables;
  RB_ASSIGN_OR_RETURN(tables[0], newer.Finish());
  RB_ASSIGN_OR_RETURN(tables[1], baseline.Finish());
  return TableStacker(requests.first(), std::move(tables), work).Run();
}

}  // namespace rankbound::server
