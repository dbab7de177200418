#include "server/columnar/arrow/arrow_row.h"

#include <arrow/array.h>
#include <arrow/builder.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/extension_type.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/status.h"

namespace rankbound::server {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;

absl::StatusOr<ArrayPtr> CastTo(const ArrayPtr& array, const std::shared_ptr<arrow::DataType>& type,
                                arrow::MemoryPool& pool) {
  arrow::compute::ExecContext context(&pool);
  return FromArrow(
      arrow::compute::Cast(*array, type, arrow::compute::CastOptions::Unsafe(), &context));
}

absl::Status NotSingleValues(const arrow::DataType& type) {
  return InvalidArgument("its type is {}, but it must hold one number, text or date a row",
                         Quoted(type.ToString()));
}

// A classifier's two probabilities, of which the second is that of the positive class. Spark ML
// keeps them in a field called "values".
absl::StatusOr<ArrayPtr> SecondOfTwo(ArrayPtr array, arrow::MemoryPool& pool) {
  const std::shared_ptr<arrow::DataType> type = array->type();
  if (type->id() == arrow::Type::STRUCT) {
    const auto& vectors = static_cast<const arrow::StructArray&>(*array);
    const int values = vectors.struct_type()->GetFieldIndex("values");
    if (values < 0) return NotSingleValues(*type);
    RB_ASSIGN_OR_RETURN(array, FromArrow(vectors.GetFlattenedField(values, &pool)));
  }
  const absl::StatusOr<ArrayPtr> cast = CastTo(array, arrow::large_list(arrow::float64()), pool);
  if (!cast.ok()) return NotSingleValues(*type);
  const auto& pairs = static_cast<const arrow::LargeListArray&>(**cast);
  const auto& numbers = static_cast<const arrow::DoubleArray&>(*pairs.values());
  arrow::DoubleBuilder seconds(&pool);
  RB_RETURN_IF_ERROR(FromArrow(seconds.Reserve(pairs.length())));
  for (int64_t row = 0; row < pairs.length(); ++row) {
    const int64_t first = pairs.value_offset(row);
    if (pairs.IsNull(row)) {
      seconds.UnsafeAppendNull();
    } else if (pairs.value_length(row) == 2 &&
               std::abs(numbers.Value(first) + numbers.Value(first + 1) - 1) < 1e-3) {
      seconds.UnsafeAppend(numbers.Value(first + 1));
    } else {
      return InvalidArgument(
          "it holds vectors, and the only ones that can be read are two probabilities that add up "
          "to 1");
    }
  }
  return FromArrow(seconds.Finish());
}

absl::StatusOr<ArrayPtr> Simplified(ArrayPtr array, arrow::MemoryPool& pool) {
  if (array->type_id() == arrow::Type::EXTENSION)
    array = static_cast<const arrow::ExtensionArray&>(*array).storage();
  if (array->type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(*array);
    RB_ASSIGN_OR_RETURN(const ArrayPtr values, Simplified(coded.dictionary(), pool));
    arrow::compute::ExecContext context(&pool);
    return FromArrow(arrow::compute::Take(*values, *coded.indices(),
                                          arrow::compute::TakeOptions::Defaults(), &context));
  }
  const arrow::Type::type id = array->type_id();
  if (arrow::is_nested(id)) return SecondOfTwo(array, pool);
  if (arrow::is_floating(id) || id == arrow::Type::NA) return CastTo(array, arrow::float64(), pool);
  // The rest goes through text, which keeps every digit of a uint64 or a decimal.
  if (id == arrow::Type::BOOL || id == arrow::Type::DURATION ||
      (arrow::is_integer(id) && id != arrow::Type::UINT64))
    return CastTo(array, arrow::int64(), pool);
  if (id == arrow::Type::TIMESTAMP) {
    // Its values are in UTC whatever its zone, so no table of zones is needed.
    const auto unit = static_cast<const arrow::TimestampType&>(*array->type()).unit();
    RB_ASSIGN_OR_RETURN(array, FromArrow(array->View(arrow::timestamp(unit))));
  }
  const bool is_bytes = arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
                        id == arrow::Type::FIXED_SIZE_BINARY;
  const absl::StatusOr<ArrayPtr> text = is_bytes ? array : CastTo(array, arrow::large_utf8(), pool);
  return text.ok() ? CastTo(*text, arrow::large_binary(), pool) : NotSingleValues(*array->type());
}

}  // namespace

absl::Status FromArrow(const arrow::Status& status) {
  if (status.ok()) return absl::OkStatus();
  if (status.IsOutOfMemory())
    return ResourceExhausted(
        "the Parquet or Arrow file needs more memory than is left; write it with smaller row "
        "groups, or raise the server's `limits.memory_budget`");
  return InvalidArgument("the Parquet or Arrow file cannot be read: {}", Quoted(status.message()));
}

ColumnProfile ProfileOfType(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::TIMESTAMP || id == arrow::Type::DATE32 || id == arrow::Type::DATE64)
    return {.words = 1, .dates = 1};
  const bool is_number = arrow::is_numeric(id) || arrow::is_decimal(id) ||
                         id == arrow::Type::BOOL || id == arrow::Type::DURATION;
  return {.numbers = is_number ? 1 : 0, .needing_point = is_number ? 1 : 0};
}

absl::StatusOr<ArrowRow> ArrowRow::Of(const arrow::RecordBatch& batch,
                                      const std::vector<int>& fields, const TablePlan& plan,
                                      arrow::MemoryPool& pool) {
  RB_RETURN_IF_ERROR(FromArrow(batch.ValidateFull()));
  if (batch.num_columns() != std::ssize(fields))
    return InvalidArgument("the Parquet or Arrow file is damaged");
  ArrowRow row;
  row.arrays_.resize(fields.empty() ? 0 : fields.back() + 1);
  for (const ColumnPlan& column : plan.columns) {
    const auto place =
        std::lower_bound(fields.begin(), fields.end(), static_cast<int>(column.field)) -
        fields.begin();
    absl::StatusOr<ArrayPtr> array = Simplified(batch.column(static_cast<int>(place)), pool);
    // A column that is only watched for repeats may be of any type.
    if (!array.ok() && column.as == ReadAs::kHash)
      array = FromArrow(arrow::MakeArrayOfNull(arrow::float64(), batch.num_rows(), &pool));
    if (!array.ok()) {
      return Error(array.status().code(), "column {} cannot be used: {}{}", Quoted(column.name),
                   std::string(array.status().message()),
                   column.is_inferred ? "; leave it out with `ignore`" : "");
    }
    row.arrays_[column.field] = *std::move(array);
  }
  return row;
}

bool ArrowRow::Number(size_t field, double& value) const {
  const arrow::Array& array = *arrays_[field];
  if (array.type_id() == arrow::Type::LARGE_BINARY) return false;
  value = array.IsNull(row_) ? NAN
          : array.type_id() == arrow::Type::DOUBLE
              ? static_cast<const arrow::DoubleArray&>(array).Value(row_)
              : static_cast<double>(static_cast<const arrow::Int64Array&>(array).Value(row_));
  return true;
}

std::string_view ArrowRow::Text(size_t field) {
  const arrow::Array& array = *arrays_[field];
  if (array.IsNull(row_)) return {};
  if (array.type_id() == arrow::Type::LARGE_BINARY)
    return static_cast<const arrow::LargeBinaryArray&>(array).GetView(row_);
  const auto spelled = [this](auto number) {
    return std::string_view(digits_, std::to_chars(digits_, std::end(digits_), number).ptr);
  };
  if (array.type_id() == arrow::Type::INT64)
    return spelled(static_cast<const arrow::Int64Array&>(array).Value(row_));
  const double number = static_cast<const arrow::DoubleArray&>(array).Value(row_);
  return std::isnan(number) ? std::string_view() : spelled(number);
}

}  // namespace rankbound::server
