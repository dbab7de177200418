#ifndef RANKBOUND_CORE_CERTIFY_ROW_HASHES_H_
#define RANKBOUND_CORE_CERTIFY_ROW_HASHES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/table.h"

namespace rankbound {

// Numbers are told apart by every bit, or by their first three digits or so, which survive the
// usual ways of saving a table again.
enum class Precision { kExact, kRough };

// Whether a column has a different whole number, or id, in every row. Copying rows or saving them
// again often numbers them afresh.
bool OnlyNumbersTheRows(const Column& column);

// A hash of each cell of one column, and of the column's name. Model files hold sums of these, so
// they never change. The column must outlive it.
class CellHashes {
 public:
  CellHashes(const Column& column, Precision precision);

  uint64_t operator()(size_t row) const;

 private:
  const Column& column_;
  Precision precision_;
  uint64_t of_name_;
  std::vector<uint64_t> of_values_;
};

// For each row, the sum of its cells' hashes. The order of the columns does not matter.
absl::StatusOr<std::vector<uint64_t>> RowHashes(std::span<const Column* const> columns, size_t rows,
                                                Precision precision, Work& work);

// The same for sparse rows, at the rough precision.
absl::StatusOr<std::vector<uint64_t>> RowHashes(const SparseRows& rows, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ROW_HASHES_H_
