#include "core/table/typed/typed_rows.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/table/errors.h"
#include "core/table/text.h"
#include "core/table/typed/cell_codes.h"
#include "core/table/typed/typed_cells.h"

namespace rankbound {
namespace {

// Text is judged once the table has ended, so that it does not matter how long a batch is.
ColumnProfile ProfileOfType(const TypedColumn& column) {
  if (!WhyUnreadable(column).empty()) return {};
  if (column.plain().type.is_date()) return {.words = 1, .dates = 1};
  return {.numbers = HoldsNumbers(column) ? 1 : 0};
}

absl::Status CannotUse(const ColumnPlan& column, std::string_view reason) {
  return InvalidArgument("column {} cannot be used: {}{}", Quoted(column.name), reason,
                         column.is_inferred ? "; leave it out with `ignore`" : "");
}

absl::Status PrepareColumn(const ColumnPlan& plan, TypedColumn& column) {
  if (const std::string reason = WhyUnreadable(column); !reason.empty()) {
    if (plan.may_be_absent) return absl::OkStatus();
    return CannotUse(plan, reason + ", but must have one number, text or date a row");
  }
  // Elsewhere only the instant counts, and not the day on which it falls.
  if (FindZone(column) || plan.as != ReadAs::kCategory) return absl::OkStatus();
  return CannotUse(plan, fmt::format("its time zone {} is unknown here; install the package tzdata "
                                     "where rankbound runs, or remove the zone from the column",
                                     Quoted(column.plain().type.detail)));
}

// Whether the cells are numbers in rising order, which then need no grades.
bool AreRisingNumbers(const TypedColumn& cells) {
  std::string room;
  std::optional<double> last;
  for (size_t place = 0; place < cells.size; ++place) {
    const std::optional<double> number = ParseNumber(TextOfCell(cells, place, room).value_or(""));
    if (!number || number < last) return false;
    last = number;
  }
  return true;
}

// The values of an ordered dictionary, from the lowest. Empty if they are rising numbers.
absl::StatusOr<std::vector<std::string>> GradesOfColumn(const TypedColumn& column) {
  std::vector<std::string> grades;
  if (!column.is_coded || !column.is_ordered || AreRisingNumbers(column.plain())) return grades;
  std::string room;
  for (size_t place = 0; place < std::min(column.plain().size, kMostGrades + 1); ++place) {
    RB_ASSIGN_OR_RETURN(const std::string_view text, TextOfCell(column.plain(), place, room));
    grades.push_back(Composed(Trim(ToUtf8(text))));
  }
  if (grades.size() > kMostGrades) return InvalidArgument("it has over {} grades", kMostGrades);
  if (std::set(grades.begin(), grades.end()).size() < grades.size())
    return InvalidArgument("its grades have no single order; list them with `grades`");
  return grades;
}

// One range of rows on its way into a block. Every row is converted, and those that are not
// wanted are taken out at the end.
class TypedRange {
 public:
  TypedRange(std::span<const TypedColumn> columns, size_t begin, size_t end,
             const TableLimits& limits, Block& block)
      : columns_(columns),
        begin_(begin),
        size_(end - begin),
        limits_(limits),
        block_(block),
        plan_(block.plan()) {}

  void Add(int64_t first_line) {
    for (const RowFilter& filter : plan_.filters) Filter(filter);
    for (const auto& [place, field] : plan_.twins) CompareTwins(plan_.columns[place], field);
    for (size_t place = 0; place < plan_.columns.size(); ++place) {
      const ColumnPlan& column = plan_.columns[place];
      IsKeptAsNumbers(column.as) ? AddNumbers(column, block_.cells(place))
                                 : AddCodes(column, block_.cells(place));
    }
    if (failure_.ok()) return block_.EndRows(size_, first_line, fates_);
    block_.Fail(first_line + static_cast<int64_t>(failed_row_), failure_);
  }

 private:
  using Fate = Block::Fate;

  template <typename T>
  std::span<T> Grow(BigVector<T>& cells) const {
    cells.resize(cells.size() + size_);
    return std::span(cells).last(size_);
  }

  bool IsPassedOver(size_t row) const {
    return !fates_.empty() && fates_[row] == Fate::kPassedOver;
  }
  // As in a file, the first bad cell gives the error.
  bool WouldFailFirst(size_t row) const { return row < failed_row_ && !IsPassedOver(row); }
  void Fail(size_t row, absl::Status status) {
    if (status.ok() || !WouldFailFirst(row)) return;
    failed_row_ = row;
    failure_ = std::move(status);
  }

  // Null if all cells are the constant of the plan, or missing.
  const TypedColumn* CellsOf(const ColumnPlan& column) const {
    if (column.constant) return nullptr;
    const TypedColumn& cells = columns_[column.field];
    const bool is_blank = cells.type.kind == CellType::Kind::kNull ||
                          (column.may_be_absent && !WhyUnreadable(cells).empty());
    return is_blank ? nullptr : &cells;
  }

  // Valid until the next call.
  std::string_view Text(const ColumnPlan& column, const TypedColumn* cells, size_t row) {
    if (cells == nullptr) return column.constant ? std::string_view(*column.constant) : "";
    const absl::StatusOr<std::string_view> text = TextOfCell(*cells, begin_ + row, room_);
    if (text.ok() && std::ssize(*text) <= limits_.max_cell_bytes) return *text;
    text.ok() ? Refuse(column, row, CellTooLong(limits_)) : RefuseCell(column, row, text.status());
    return {};
  }

  // A column that is only looked at refuses nothing.
  void Refuse(const ColumnPlan& column, size_t row, absl::Status status) {
    ++refusals_;
    if (!column.may_be_absent) Fail(row, std::move(status));
  }
  void RefuseCell(const ColumnPlan& column, size_t row, const absl::Status& reason) {
    Refuse(column, row,
           WouldFailFirst(row) ? CannotUse(column, std::string(reason.message())) : reason);
  }

  // Fills `out` with `code_of` each cell's text. Equal cells mostly share one call.
  void CodeTexts(const ColumnPlan& column, std::span<uint32_t> out,
                 absl::FunctionRef<uint32_t(std::string_view, size_t row)> code_of) {
    const TypedColumn* cells = CellsOf(column);
    const auto of_row = [&](size_t row) { return code_of(Text(column, cells, row), row); };
    const size_t refusals = refusals_;
    if (cells == nullptr) {
      std::ranges::fill(out, of_row(0));
    } else {
      CodeCells(*cells, begin_, [&](size_t row) { return of_row(row - begin_); }, out);
    }
    // A bad cell in a row that is passed over may come again in one that is not.
    if (refusals_ == refusals || plan_.filters.empty()) return;
    for (size_t row = 0; row < size_; ++row) {
      if (WouldFailFirst(row)) of_row(row);
    }
  }

  void Filter(const RowFilter& filter) {
    std::vector<uint32_t> passes(size_);
    CodeTexts(plan_.columns[filter.column], passes,
              [&](std::string_view text, size_t) { return Block::Passes(filter, text); });
    fates_.resize(size_);
    for (size_t row = 0; row < size_; ++row)
      fates_[row] = passes[row] != 0 ? fates_[row] : Fate::kPassedOver;
  }

  void CompareTwins(const ColumnPlan& column, size_t field) {
    for (size_t row = 0; row < std::min(size_, failed_row_); ++row) {
      const std::string first(Text(column, &columns_[column.field], row));
      Fail(row, CheckTwinCells(column, first, Text(column, &columns_[field], row)));
    }
  }

  void TakeMissing(const ColumnPlan& column, size_t row) {
    if (IsPassedOver(row)) return;
    if (plan_.drop_missing) {
      fates_.resize(size_);
      fates_[row] = Fate::kDropped;
    } else if (WouldFailFirst(row)) {
      Fail(row, MissingCell(Text(column, CellsOf(column), row), column));
    }
  }

  void AddCodes(const ColumnPlan& column, Block::Cells& out) {
    const std::span<uint32_t> codes = Grow(out.codes);
    bool has_missing = false;
    CodeTexts(column, codes, [&](std::string_view text, size_t) {
      const uint32_t code = block_.Code(text, column, out);
      has_missing |= out.is_missing[code] != 0;
      return code;
    });
    for (size_t row = 0; has_missing && column.required && row < size_; ++row) {
      if (out.is_missing[codes[row]] != 0) TakeMissing(column, row);
    }
  }

  void AddNumbers(const ColumnPlan& column, Block::Cells& out) {
    const std::span<double> numbers = Grow(out.numbers);
    const TypedColumn* cells = CellsOf(column);
    if (cells != nullptr && column.takes_grades) {
      absl::StatusOr<std::vector<std::string>> grades = GradesOfColumn(*cells);
      if (!grades.ok()) {
        std::ranges::fill(numbers, NAN);
        failed_row_ = 0;
        failure_ = CannotUse(column, std::string(grades.status().message()));
        return;
      }
      if (!grades->empty()) out.grades = *std::move(grades);
    }
    const bool is_plain = cells != nullptr && !cells->is_coded;
    if (is_plain && column.as == ReadAs::kNumber && HoldsNumbers(*cells)) {
      TakeNumbers(column, *cells, numbers);
    } else if (is_plain && column.as == ReadAs::kDate && cells->type.is_date() &&
               !plan_.missing.has_words()) {
      DaysOfCells(*cells, begin_, numbers);
    } else {
      ReadNumbers(column, out.grades, numbers);
    }
    if (!column.required) return;
    for (size_t row = 0; row < size_; ++row) {
      if (std::isnan(numbers[row])) [[unlikely]]
        TakeMissing(column, row);
    }
  }

  void TakeNumbers(const ColumnPlan& column, const TypedColumn& cells, std::span<double> numbers) {
    if (cells.type.is_number()) {
      NumbersOfCells(cells, begin_, column.as_printed, numbers);
    } else {
      for (size_t row = 0; row < size_; ++row) {
        const absl::StatusOr<double> number =
            NumberOfVector(cells, begin_ + row, column.as_printed);
        if (!number.ok()) RefuseCell(column, row, number.status());
        numbers[row] = number.value_or(NAN);
      }
    }
    if (!plan_.missing.has_words()) return;
    // A float32 of -999.9 is that marker, whichever way it is read.
    std::vector<double> printed(numbers.begin(), numbers.end());
    if (cells.type.kind == CellType::Kind::kFloat && !column.as_printed)
      NumbersOfCells(cells, begin_, /*as_printed=*/true, printed);
    for (size_t row = 0; row < size_; ++row) {
      if (plan_.missing.Includes(numbers[row]) || plan_.missing.Includes(printed[row]))
        numbers[row] = NAN;
    }
  }

  void ReadNumbers(const ColumnPlan& column, const std::vector<std::string>& grades,
                   std::span<double> numbers) {
    std::vector<double> by_code;
    std::vector<uint32_t> codes(size_);
    CodeTexts(column, codes, [&](std::string_view text, size_t row) {
      double& number = by_code.emplace_back(NAN);
      if (!grades.empty()) {
        if (!plan_.missing.Includes(ToUtf8(text), ReadAs::kText))
          number = static_cast<double>(columns_[column.field].Integer(begin_ + row) + 1);
      } else if (absl::Status status = block_.ReadNumber(text, column, number); !status.ok()) {
        Refuse(column, row, std::move(status));
      }
      return static_cast<uint32_t>(by_code.size() - 1);
    });
    for (size_t row = 0; row < size_; ++row) numbers[row] = by_code[codes[row]];
  }

  const std::span<const TypedColumn> columns_;
  const size_t begin_;
  const size_t size_;
  const TableLimits& limits_;
  Block& block_;
  const TablePlan& plan_;
  std::vector<Fate> fates_;  // Empty while every row is kept.
  size_t failed_row_ = SIZE_MAX;
  absl::Status failure_;
  size_t refusals_ = 0;
  std::string room_;
};

}  // namespace

absl::StatusOr<std::vector<size_t>> StartTypedTable(std::span<TypedColumn> columns,
                                                    ReadContext& context) {
  if (std::ssize(columns) > context.limits.max_columns) return TooManyColumns(context.limits);
  TableSample sample;
  std::vector<std::string> names;
  for (const TypedColumn& column : columns) {
    // pandas stores an index that has no name under such a name.
    if (!column.name.starts_with("__index_level_")) {
      sample.fields.push_back(sample.profiles.size());
      names.push_back(Composed(Trim(ToUtf8(column.name))));
    }
    sample.profiles.push_back(ProfileOfType(column));
    sample.profiles.back().is_declared_category = column.is_category;
  }
  if (names.empty()) return InvalidArgument("the table has no columns");
  sample.header = Header(std::move(names));
  RB_RETURN_IF_ERROR(context.builder.Start(sample, context.options));
  const TablePlan& plan = context.builder.plan();
  std::vector<size_t> fields;
  for (const ColumnPlan& column : plan.columns) {
    if (column.constant) continue;
    RB_RETURN_IF_ERROR(PrepareColumn(column, columns[column.field]));
    fields.push_back(column.field);
  }
  for (const auto& [place, field] : plan.twins) {
    RB_RETURN_IF_ERROR(PrepareColumn(plan.columns[place], columns[field]));
    fields.push_back(field);
  }
  std::ranges::sort(fields);
  fields.erase(std::unique(fields.begin(), fields.end()), fields.end());
  return fields;
}

void JudgeFirstRows(std::span<const TypedColumn> columns, ReadContext& context) {
  constexpr size_t kRowsForAMark = 1000;
  const TablePlan& plan = context.builder.plan();
  std::string room;
  for (size_t place = 0; place < plan.columns.size(); ++place) {
    const ColumnPlan& column = plan.columns[place];
    if (column.constant || !WhyUnreadable(columns[column.field]).empty()) continue;
    const TypedColumn& cells = columns[column.field];
    const auto text_of = [&](size_t row) { return TextOfCell(cells, row, room).value_or(""); };
    if (cells.plain().type.is_text()) {
      if (context.options.decimal ||
          (column.as != ReadAs::kNumber && column.as != ReadAs::kInferred))
        continue;
      ColumnProfile profile;
      for (size_t row = 0; row < std::min(cells.size, kRowsForAMark); ++row) {
        const std::string_view text = text_of(row);
        if (text.find_first_of(".,") != std::string::npos && LooksLikeNumber(text))
          profile.Add(text, plan.missing);
      }
      if (const auto mark = profile.Mark()) context.builder.SetMark(place, *mark);
    } else if (context.is_in_parts && column.is_inferred) {
      // pandas gives a column that has no value in this part the type float64.
      size_t row = 0;
      while (row < cells.size && text_of(row).empty()) ++row;
      if (row == cells.size) context.builder.PutOffType(place);
    }
  }
}

void AddTypedRows(std::span<const TypedColumn> columns, size_t begin, size_t end,
                  int64_t first_line, const TableLimits& limits, Block& block) {
  if (begin < end) TypedRange(columns, begin, end, limits, block).Add(first_line);
}

}  // namespace rankbound
