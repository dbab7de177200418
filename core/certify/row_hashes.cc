#include "core/certify/row_hashes.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/model/feature_matrix.h"
#include "core/sample/sort.h"
#include "core/sample/subjects.h"

namespace rankbound {

namespace {

// "id", "user_id" and "userId" are, but "paid" is not. Stored fingerprints and certificates rest on
// this very rule.
bool IsNamedLikeAnId(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  for (const std::string_view word : {"id", "uuid", "guid"}) {
    if (!lower.ends_with(word)) continue;
    const size_t before = name.size() - word.size();
    if (before == 0 || !absl::ascii_isalnum(name[before - 1])) return true;
    if (absl::ascii_islower(name[before - 1]) && absl::ascii_isupper(name[before])) return true;
  }
  return false;
}

template <typename Cell>
bool AreRowNumbers(const std::string& name, const std::vector<Cell>& cells) {
  if (cells.empty() ||
      std::any_of(cells.begin(), cells.end(), [](double x) { return x != std::floor(x); })) {
    return false;
  }
  const auto [least, most] = std::minmax_element(cells.begin(), cells.end());
  if (static_cast<double>(*most) - *least + 1 != static_cast<double>(cells.size()) &&
      !IsNamedLikeAnId(name)) {
    return false;
  }
  std::vector<uint64_t> keys(cells.size());
  std::transform(cells.begin(), cells.end(), keys.begin(), OrderKey);
  SortKeys(keys);
  return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

uint64_t RoughKey(double number) {
  constexpr int kDroppedBits = 42;  // Of the 52 of a mantissa.
  return ((OrderKey(number) >> (kDroppedBits - 1)) + 1) >> 1;
}

}  // namespace

bool OnlyNumbersTheRows(const Column& column) {
  if (column.type == ColumnType::kText) {
    return IsNamedLikeAnId(column.name) && column.values.size() == column.size();
  }
  return column.singles.empty() ? AreRowNumbers(column.name, column.numbers)
                                : AreRowNumbers(column.name, column.singles);
}

CellHashes::CellHashes(const Column& column, Precision precision)
    : column_(column), precision_(precision), of_name_(Mix64(SubjectId(column.name))) {
  of_values_.reserve(column.values.size());
  for (const std::string& value : column.values) of_values_.push_back(SubjectId(value));
}

uint64_t CellHashes::operator()(size_t row) const {
  uint64_t cell = 0;  // If it is missing.
  if (column_.type == ColumnType::kText) {
    if (column_.codes[row] != Column::kMissing) cell = of_values_[column_.codes[row]];
  } else if (const double number = column_.number(row); !std::isnan(number)) {
    cell = precision_ == Precision::kRough ? RoughKey(number) : OrderKey(number);
  }
  return Mix64(Mix64(cell) + of_name_);
}

absl::StatusOr<std::vector<uint64_t>> RowHashes(std::span<const Column* const> columns, size_t rows,
                                                Precision precision, Work& work) {
  std::vector<CellHashes> by_column;
  for (const Column* column : columns) by_column.emplace_back(*column, precision);
  std::vector<uint64_t> hashes(rows);
  RB_RETURN_IF_ERROR(InterruptibleRanges(rows, RowsPerTask(8 * columns.size() + 1), work,
                                         [&](size_t begin, size_t end) {
                                           for (const CellHashes& cells : by_column) {
                                             for (size_t row = begin; row < end; ++row)
                                               hashes[row] += cells(row);
                                           }
                                         }));
  return hashes;
}

absl::StatusOr<std::vector<uint64_t>> RowHashes(const SparseRows& rows, Work& work) {
  std::vector<uint64_t> hashes(rows.size());
  RB_RETURN_IF_ERROR(InterruptibleRanges(rows.size(), 4096, work, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      for (const auto [column, value] : rows.row(row))
        hashes[row] += Mix64(RoughKey(value) << 32 | column);
    }
  }));
  return hashes;
}

}  // namespace rankbound
