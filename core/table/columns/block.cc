#include "core/table/columns/block.h"

#include <algorithm>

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

bool Block::RefuseMissing(std::string_view cell, const ColumnPlan& column, int64_t line) {
  const std::string found = Trim(cell).empty() ? "" : fmt::format(" (it holds {})", Quoted(cell));
  return Fail(line,
              InvalidArgument("column {} has no value{}; fill it in, or use `drop_missing=true` to "
                              "leave such rows out{}",
                              Quoted(column.name), found,
                              column.as == ReadAs::kLabel && !found.empty()
                                  ? "; if it is a class, give it another name with `label_map`"
                                  : ""));
}

void Block::DropLastRow() {
  for (Cells& cells : columns_) {
    if (!cells.numbers.empty()) cells.numbers.pop_back();
    if (!cells.codes.empty()) cells.codes.pop_back();
  }
  ++dropped_rows_;
}

}  // namespace rankbound
