#ifndef RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_VIEWS_H_
#define RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_VIEWS_H_

#include <arrow/record_batch.h>

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/typed/typed_column.h"

// Apache Arrow's schemas, arrays and errors as the core takes them.

namespace rankbound::server {

absl::Status FromArrow(const arrow::Status& status);

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  if (!result.ok()) return FromArrow(result.status());
  return std::move(result).ValueUnsafe();
}

// With no cells yet.
absl::StatusOr<std::vector<TypedColumn>> ColumnsOfSchema(const arrow::Schema& schema);

// Points the columns in `fields` at those of the batch, which has no others.
absl::Status ViewBatch(const arrow::RecordBatch& batch, std::span<const int> fields,
                       std::span<TypedColumn> columns);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_COLUMNAR_ARROW_ARROW_VIEWS_H_
