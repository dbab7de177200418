#ifndef RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_ROW_H_
#define RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_ROW_H_

#include <arrow/record_batch.h>

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/columns/plan.h"

namespace rankbound::server {

absl::Status FromArrow(const arrow::Status& status);

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  if (!result.ok()) return FromArrow(result.status());
  return std::move(result).ValueUnsafe();
}

// What the type alone says of a column. Text is judged once it has been read.
ColumnProfile ProfileOfType(const arrow::DataType& type);

// One row of a batch at a time, as Block::AddRow takes it. Not thread-safe.
class ArrowRow {
 public:
  // `batch` has the fields in `fields`, which are in rising order and are those of `plan`.
  static absl::StatusOr<ArrowRow> Of(const arrow::RecordBatch& batch,
                                     const std::vector<int>& fields, const TablePlan& plan,
                                     arrow::MemoryPool& pool);

  ArrowRow& At(int64_t row) {
    row_ = row;
    return *this;
  }
  bool Number(size_t field, double& value) const;
  // Valid until the next call. A null is empty.
  std::string_view Text(size_t field);

 private:
  // By field. Each is of int64, of double or of large_binary.
  std::vector<std::shared_ptr<arrow::Array>> arrays_;
  int64_t row_ = 0;
  char digits_[32] = {};
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_ROW_H_
