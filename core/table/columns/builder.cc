#include "core/table/columns/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/big_vector.h"
#include "core/base/parallel.h"
#include "core/table/errors.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr size_t kMostWarnings = 20;
constexpr size_t kMostValuesToJudge = 10'000;

// Capacity that is never written takes no memory, whereas each copy to fresh pages costs a third
// as much as parsing. So a table that is not small gets ample room at once.
template <typename T>
void MakeRoom(std::vector<T>& values, size_t size, size_t columns) {
  constexpr size_t kSmallCells = 1 << 19;
  constexpr size_t kAmpleCells = 1 << 25;
  if (size <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(size * columns >= kSmallCells ? std::max(2 * size, kAmpleCells / columns)
                                               : std::max(size, 2 * values.size()));
  AdviseHugePages(larger.data(), larger.capacity() * sizeof(T));
  larger.assign(values.begin(), values.end());
  values = std::move(larger);
}

std::vector<Column> EmptyColumns(const TablePlan& plan) {
  std::vector<Column> columns;
  for (const ColumnPlan& column : plan.columns) {
    columns.push_back({.name = column.name,
                       .type = IsKeptAsNumbers(column.as) ? ColumnType::kNumber : ColumnType::kText,
                       .type_is_guessed = column.is_inferred && !column.is_declared_category,
                       .is_date = column.as == ReadAs::kDate,
                       .time_format = plan.time_format});
  }
  return columns;
}

void AppendCodes(const Block::Cells& cells, const TablePlan& plan, ReadAs as,
                 Dictionary& dictionary, std::vector<uint32_t>& codes) {
  // A value enters the dictionary when a row uses it: one seen only in a dropped row does not.
  constexpr uint32_t kUnused = Column::kMissing - 1;
  std::vector<uint32_t> translated(cells.is_missing.size(), kUnused);
  const size_t start = codes.size();
  codes.insert(codes.end(), cells.codes.begin(), cells.codes.end());
  std::span<uint32_t> rest = std::span(codes).subspan(start);
  bool changes_codes = false;
  for (size_t unused = translated.size(); unused > 0 && !rest.empty(); rest = rest.subspan(1)) {
    const uint32_t code = rest.front();
    if (translated[code] == kUnused) {
      const std::optional<std::string> text = plan.TextOf(cells.dictionary.values()[code], as);
      translated[code] = text ? dictionary.Intern(*text) : Column::kMissing;
      changes_codes |= translated[code] != code;
      --unused;
    }
    rest.front() = translated[code];
  }
  if (!changes_codes) return;
  for (uint32_t& code : rest) code = translated[code];
}

absl::Status ConvertToNumbers(const ColumnPlan& column_plan, const TablePlan& plan,
                              const LineMap& lines, Column& column) {
  std::vector<double> by_code;
  column.numbers.reserve(column.codes.size());
  for (const uint32_t code : column.codes) {
    if (code == by_code.size()) {
      const absl::StatusOr<double> number = ReadNumberCell(column.values[code], column_plan, plan);
      RB_RETURN_IF_ERROR(AtLine(lines.Line(column.numbers.size()), number.status()));
      by_code.push_back(*number);
    }
    column.numbers.push_back(code == Column::kMissing ? NAN : by_code[code]);
  }
  column = {.name = column.name,
            .numbers = std::move(column.numbers),
            .is_date = column_plan.as == ReadAs::kDate};
  return absl::OkStatus();
}

// What can be judged only from whole columns: the type of one that was empty in the sample, and
// whether two categories look like spellings of one.
absl::Status SettleColumns(const TablePlan& plan, Table& table) {
  for (size_t index = 0; index < plan.columns.size(); ++index) {
    const ColumnPlan& column_plan = plan.columns[index];
    Column& column = table.columns[index];
    if (column_plan.as == ReadAs::kInferred) {
      ColumnProfile profile;
      for (const uint32_t code : column.codes) {
        if (code != Column::kMissing) profile.Add(column.values[code], plan.missing);
        if (std::cmp_greater(profile.numbers + profile.words, kMostValuesToJudge)) break;
      }
      ColumnPlan settled = column_plan;
      settled.as = InferType(profile.Under(plan.time_format), column.name, table.warnings);
      if (settled.as != ReadAs::kCategory) {
        RB_RETURN_IF_ERROR(ConvertToNumbers(settled, plan, table.lines, column));
      }
    }
    if (!column_plan.is_inferred) continue;
    if (auto warning = NearMissWarning(column.name, column.values, "categories")) {
      table.warnings.push_back(*std::move(warning));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status TableBuilder::Start(const TableSample& sample, const TableOptions& options) {
  if (partitions_.empty() || sample.header.kind() == Header::Kind::kSparse)
    return StartWith(sample, options);
  TableSample wider = sample;
  for (const auto& [name, value] : partitions_) {
    if (wider.header.Has(name)) continue;
    wider.header.AddColumn(name);
    wider.fields.push_back(0);
    wider.constants.push_back(value);
  }
  return StartWith(wider, options);
}

void TableBuilder::SetMark(size_t column, DecimalMark mark) {
  plan_.columns[column].mark = mark;
  plan_.columns[column].mark_is_certain = true;
}

void TableBuilder::PutOffType(size_t column) {
  if (rows_kept_ > 0 || !IsKeptAsNumbers(plan_.columns[column].as)) return;
  plan_.columns[column].as = ReadAs::kInferred;
  table_.columns[column].type = ColumnType::kText;
  table_.columns[column].is_date = false;
  in_singles_[column] = false;
}

absl::Status TableBuilder::StartWith(const TableSample& sample, const TableOptions& options) {
  if (first_header_) {
    RB_ASSIGN_OR_RETURN(plan_, PlanOfLaterPart(plan_, *first_header_, sample, options));
    WarnOfNewColumns(sample.header);
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(plan_, MakePlan(sample, options, table_.warnings));
  first_header_ = sample.header;
  table_.columns = EmptyColumns(plan_);
  table_.columns_come_from_rows = sample.columns_come_from_rows;
  dictionaries_.resize(plan_.columns.size());
  for (const ColumnPlan& column : plan_.columns) {
    in_singles_.push_back(plan_.keeps_singles && column.as == ReadAs::kNumber);
  }
  return absl::OkStatus();
}

void TableBuilder::StartPart(const std::string& name) {
  lines_before_part_ = last_line_;
  part_name_ = name;
  partitions_ = PartitionsOf(name);
  table_.lines.StartPart(name, lines_before_part_);
}

void TableBuilder::PassOverPart(const std::string& name) {
  hidden_part_ = name;
  // Marks such as _SUCCESS have no extension. This may be a table that was named on purpose.
  if (name.starts_with('_') && name.find('.') != std::string::npos &&
      name.find('/') == std::string::npos && table_.warnings.size() < kMostWarnings) {
    table_.warnings.push_back(fmt::format(
        "The file {} is not read, because its name starts with an underscore.", Quoted(name)));
  }
}

void TableBuilder::Warn(std::string warning) {
  if (std::find(warned_.begin(), warned_.end(), warning) != warned_.end()) return;
  if (warned_.size() < kMostWarnings) warned_.push_back(warning);
  table_.warnings.push_back(part_name_.empty()
                                ? std::move(warning)
                                : fmt::format("In {}: {}", Quoted(part_name_), warning));
}

void TableBuilder::WarnOfNewColumns(const Header& header) {
  if (header.kind() == Header::Kind::kPositional) return;
  const Header first(first_header_.value_or(Header()).names());
  for (const std::string& name : header.names()) {
    if (!first.Has(name))
      return Warn(
          fmt::format("The column {} is not read, because the first part lacks it.", Quoted(name)));
  }
}

size_t TableBuilder::Bytes(size_t rows) const {
  size_t bytes = table_.lines.bytes() + (table_.sparse ? table_.sparse->bytes() : 0);
  for (size_t index = 0; index < plan_.columns.size(); ++index) {
    // A column that is yet to be settled may need room for both.
    const ReadAs as = plan_.columns[index].as;
    if (IsKeptAsNumbers(as) || as == ReadAs::kInferred)
      bytes += rows * (in_singles_[index] ? sizeof(float) : sizeof(double));
    if (!IsKeptAsNumbers(as)) bytes += rows * sizeof(uint32_t) + dictionaries_[index].bytes();
  }
  return bytes;
}

bool TableBuilder::StaysInSingles(size_t index, std::span<const Block> blocks) const {
  if (!in_singles_[index]) return false;
  int inexact = 0;
  for (const Block& block : blocks) {
    for (const double cell : block.column(index).numbers) {
      inexact += std::islessgreater(cell, static_cast<double>(static_cast<float>(cell)));
    }
  }
  return inexact == 0;
}

void TableBuilder::AppendColumn(size_t index, std::span<const Block> blocks, size_t rows) {
  Column& column = table_.columns[index];
  const auto append_to = [&](auto& cells) {
    MakeRoom(cells, rows, table_.columns.size());
    for (const Block& block : blocks) {
      const BigVector<double>& numbers = block.column(index).numbers;
      cells.insert(cells.end(), numbers.begin(), numbers.end());
    }
  };
  if (in_singles_[index]) return append_to(column.singles);
  if (!column.singles.empty()) {
    const std::vector<float> singles = std::exchange(column.singles, {});
    column.numbers.assign(singles.begin(), singles.end());
  }
  if (column.type == ColumnType::kNumber) return append_to(column.numbers);
  MakeRoom(column.codes, rows, table_.columns.size());
  for (const Block& block : blocks) {
    AppendCodes(block.column(index), plan_, plan_.columns[index].as, dictionaries_[index],
                column.codes);
  }
}

absl::Status TableBuilder::CheckCategories() const {
  for (size_t index = 0; index < plan_.columns.size(); ++index) {
    const size_t count = dictionaries_[index].values().size();
    const bool is_exact_text = plan_.columns[index].as == ReadAs::kText;
    if (std::cmp_greater(count, is_exact_text ? INT32_MAX : limits_.max_categories)) {
      return ResourceExhausted(
          "column {} has more than {} different values; leave it out, or raise the server's "
          "`limits.max_categories`",
          Quoted(plan_.columns[index].name), limits_.max_categories);
    }
  }
  return absl::OkStatus();
}

absl::Status TableBuilder::TakeGrades(const Block& block) {
  for (size_t index = 0; index < plan_.columns.size() && block.rows() > 0; ++index) {
    if (!plan_.columns[index].takes_grades) continue;
    Column& column = table_.columns[index];
    const std::vector<std::string>& grades = block.column(index).grades;
    if (table_.row_count == 0) column.grades = grades;
    if (column.grades == grades) continue;
    return InvalidArgument(
        "the ordered categories of column {} are not the same throughout the table; list the "
        "grades with `grades`",
        Quoted(column.name));
  }
  return absl::OkStatus();
}

absl::Status TableBuilder::Append(std::span<const Block> blocks) {
  RB_RETURN_IF_ERROR(work_.Check());
  for (const Block& block : blocks) {
    RB_RETURN_IF_ERROR(AtLine(block.first_line + block.failed_line(), block.status()));
    RB_RETURN_IF_ERROR(TakeGrades(block));
    const int64_t first_line = lines_before_part_ + block.first_line;
    table_.lines.Append(block.lines(), table_.row_count, first_line);
    if (block.rows() > 0) last_line_ = first_line + block.lines().Line(block.rows() - 1);
    if (block.repeated_header && !std::exchange(has_repeated_header_, true)) {
      Warn(fmt::format("Line {} repeats the header. Every such line is skipped.",
                       block.first_line + *block.repeated_header));
    }
    table_.row_count += block.rows();
    table_.dropped_rows += block.dropped_rows();
    rows_kept_ += static_cast<int64_t>(block.rows());
    rows_dropped_ += block.dropped_rows();
    if (rows_kept_ + rows_dropped_ > limits_.max_rows) return TooManyRows(limits_);
  }
  for (size_t index = 0; index < in_singles_.size(); ++index)
    in_singles_[index] = StaysInSingles(index, blocks);
  RB_RETURN_IF_ERROR(charge_.Cover(Bytes(table_.row_count)));
  const auto append = [&](size_t index) { AppendColumn(index, blocks, table_.row_count); };
  if (blocks.size() > 1) {
    ParallelFor(plan_.columns.size(), append);
  } else {
    for (size_t index = 0; index < plan_.columns.size(); ++index) append(index);
  }
  return CheckCategories();
}

Table TableBuilder::TakeRows() {
  for (size_t index = 0; index < dictionaries_.size(); ++index) {
    table_.columns[index].values = dictionaries_[index].TakeValues();
  }
  charge_.Release();
  return std::exchange(table_, Table{.columns = EmptyColumns(plan_)});
}

absl::StatusOr<Table> TableBuilder::Finish() {
  if (!first_header_ && !hidden_part_.empty()) {
    return InvalidArgument(
        "the archive has only hidden files, such as {}; whatever starts with a dot or an "
        "underscore is passed over",
        Quoted(hidden_part_));
  }
  if (rows_kept_ == 0 && rows_dropped_ > 0) {
    return InvalidArgument("no rows are left: `drop_missing=true` dropped all {}", rows_dropped_);
  }
  if (rows_kept_ == 0 && !plan_.filters.empty()) {
    return InvalidArgument(
        "no rows are left: none has the value that `where` asks for in column {}",
        Quoted(plan_.columns[plan_.filters[0].column].name));
  }
  if (rows_kept_ == 0) return InvalidArgument("the table has no rows, only a header");
  const size_t bytes = Bytes(table_.row_count);
  Table table = TakeRows();
  RB_RETURN_IF_ERROR(work_.Reserve(static_cast<int64_t>(bytes), "the table's columns"));
  RB_RETURN_IF_ERROR(SettleColumns(plan_, table));
  if (const size_t count = table.warnings.size(); count > kMostWarnings) {
    table.warnings.resize(kMostWarnings);
    table.warnings.back() =
        fmt::format("The table has {} more warnings like these.", count - kMostWarnings + 1);
  }
  return table;
}

}  // namespace rankbound
