#include "core/certify/internal/row_hashes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/random.h"
#include "core/base/status.h"
#include "core/model/feature_matrix.h"
#include "core/sample/sort.h"
#include "core/sample/subjects.h"

namespace rankbound {

CellHashes::CellHashes(const Column& column, Precision precision)
    : column_(column), precision_(precision), of_name_(Mix64(SubjectId(column.name))) {
  of_values_.reserve(column.values.size());
  for (const std::string& value : column.values) of_values_.push_back(SubjectId(value));
}

uint64_t CellHashes::operator()(size_t row) const {
  constexpr double kLargestFloat = std::numeric_limits<float>::max();
  uint64_t cell = 0;  // If it is missing.
  if (column_.type == ColumnType::kText) {
    if (column_.codes[row] != Column::kMissing) cell = of_values_[column_.codes[row]];
  } else if (const double number = column_.numbers[row]; !std::isnan(number)) {
    const bool rounds = precision_ == Precision::kFloat && std::abs(number) <= kLargestFloat;
    cell = OrderKey(rounds ? static_cast<float>(number) : number);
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

}  // namespace rankbound
