#include "core/table/columns/block.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/table/id_hash.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {

void Block::Reset() {
  for (Cells& cells : columns_) {
    cells.numbers.clear();
    cells.codes.clear();
    cells.dictionary = {};
    cells.is_missing.clear();
    cells.grades.clear();
    cells.code_of_byte.fill(Cells::kUnseen);
  }
  rows_ = 0;
  dropped_rows_ = 0;
  lines_ = {};
  repeated_header.reset();
  status_ = absl::OkStatus();
}

bool Block::Fail(int64_t line, absl::Status status) {
  failed_line_ = line;
  status_ = std::move(status);
  return false;
}

bool Block::Passes(const RowFilter& filter, std::string_view cell) {
  return std::find(filter.keys.begin(), filter.keys.end(), LooseKey(cell)) != filter.keys.end();
}

double Block::Hash(std::string_view cell) const {
  constexpr size_t kLongestMarker = 8;
  if (cell.empty() || (cell.size() <= kLongestMarker && !IsDigit(cell.back()) &&
                       plan_->missing.Includes(ToUtf8(cell), ReadAs::kCategory))) {
    return NAN;
  }
  return IdHash(cell);
}

uint32_t Block::Intern(std::string_view cell, const ColumnPlan& column, Cells& out) {
  const uint32_t code = out.dictionary.Intern(cell);
  if (code == out.is_missing.size()) {
    out.is_missing.push_back(!plan_->TextOf(cell, column.as));
  }
  return code;
}

bool Block::ReadUnusualNumber(std::string_view cell, const ColumnPlan& column, int64_t line,
                              double& value) {
  const absl::StatusOr<double> number = ReadNumberCell(cell, column, *plan_);
  if (!number.ok() && !column.allows_words) return Fail(line, number.status());
  value = number.value_or(NAN);
  return true;
}

absl::Status Block::ReadNumber(std::string_view cell, const ColumnPlan& column,
                               double& value) const {
  if (column.as == ReadAs::kHash) {
    value = Hash(cell);
  } else if (column.as != ReadAs::kNumber || !ParsePlainNumber(cell, column.mark, value) ||
             NeedsCare(column, cell, value)) {
    const absl::StatusOr<double> number = ReadNumberCell(cell, column, *plan_);
    value = number.value_or(NAN);
    if (!column.allows_words) return number.status();
  }
  return absl::OkStatus();
}

bool Block::AddConstant(const ColumnPlan& column, Cells& out, int64_t line, bool& is_present) {
  const std::string& cell = column.constant.value();
  if (!IsKeptAsNumbers(column.as)) {
    out.codes.push_back(Code(cell, column, out));
    is_present = out.is_missing[out.codes.back()] == 0;
    return true;
  }
  double value = out.numbers.empty() ? 0 : out.numbers.back();
  if (out.numbers.empty()) {
    if (absl::Status status = ReadNumber(cell, column, value); !status.ok())
      return Fail(line, std::move(status));
  }
  out.numbers.push_back(value);
  is_present = !std::isnan(value);
  return true;
}

bool Block::AreTwins(size_t place, std::string_view cell, std::string_view twin, int64_t line) {
  absl::Status status = CheckTwinCells(plan_->columns[place], cell, twin);
  return status.ok() || Fail(line, std::move(status));
}

bool Block::RefuseMissing(std::string_view cell, const ColumnPlan& column, int64_t line) {
  return Fail(line, MissingCell(cell, column));
}

void Block::EndRows(size_t rows, int64_t line, std::span<const Fate> fates) {
  if (fates.empty()) {
    lines_.Set(rows_, line);
    rows_ += rows;
    return;
  }
  const auto compact = [&, start = rows_](auto& cells) {
    if (cells.empty()) return;
    size_t end = start;
    for (size_t row = 0; row < rows; ++row) {
      cells[end] = cells[start + row];
      end += fates[row] == Fate::kKept;
    }
    cells.resize(end);
  };
  for (Cells& cells : columns_) {
    compact(cells.numbers);
    compact(cells.codes);
  }
  for (const Fate fate : fates) {
    if (fate == Fate::kKept) lines_.Set(rows_++, line);
    dropped_rows_ += fate == Fate::kDropped;
    ++line;
  }
}

void Block::DropLastRow() {
  for (Cells& cells : columns_) {
    if (!cells.numbers.empty()) cells.numbers.pop_back();
    if (!cells.codes.empty()) cells.codes.pop_back();
  }
  ++dropped_rows_;
}

}  // namespace rankbound
