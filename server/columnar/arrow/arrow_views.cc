#include "server/columnar/arrow/arrow_views.h"

#include <arrow/array.h>
#include <arrow/c/bridge.h>
#include <arrow/util/key_value_metadata.h>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

TypedColumn ColumnOfField(const ArrowSchema& field) {
  TypedColumn column{.name = field.name != nullptr ? field.name : "",
                     .type = CellType::Of(field.format),
                     .is_coded = field.dictionary != nullptr,
                     .is_ordered = (field.flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0,
                     .is_category = field.dictionary != nullptr};
  column.stride = column.type.width;
  if (column.is_coded) column.children.push_back(ColumnOfField(*field.dictionary));
  for (const ArrowSchema* child : std::span(field.children, field.n_children))
    column.children.push_back(ColumnOfField(*child));
  return column;
}

// False if the array lacks a part that the type has.
bool ViewArray(const arrow::ArrayData& array, TypedColumn& column) {
  const auto buffer = [&](size_t place) {
    const bool is_there = place < array.buffers.size() && array.buffers[place] != nullptr;
    return is_there ? std::string_view(*array.buffers[place]) : std::string_view();
  };
  column.size = array.length;
  column.offset = array.offset;
  column.validity = array.null_count == 0 ? std::string_view() : buffer(0);
  column.values = buffer(1);
  column.data.clear();
  for (size_t place = 2; place < array.buffers.size(); ++place)
    column.data.push_back(buffer(place));
  if (column.is_coded)
    return array.dictionary != nullptr && ViewArray(*array.dictionary, column.children[0]);
  if (array.child_data.size() != column.children.size()) return false;
  for (size_t place = 0; place < column.children.size(); ++place) {
    if (!ViewArray(*array.child_data[place], column.children[place])) return false;
  }
  return true;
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

absl::StatusOr<std::vector<TypedColumn>> ColumnsOfSchema(const arrow::Schema& schema) {
  ArrowSchema exported;
  RB_RETURN_IF_ERROR(FromArrow(arrow::ExportSchema(schema, &exported)));
  const absl::Cleanup release = [&] { exported.release(&exported); };
  std::vector<TypedColumn> columns = ColumnOfField(exported).children;
  for (int place = 0; place < schema.num_fields(); ++place) {
    const arrow::Field& field = *schema.field(place);
    const auto stated = [&](const char* key) { return field.metadata()->Get(key).ValueOr(""); };
    if (field.metadata() != nullptr && field.type()->id() == arrow::Type::INT64 &&
        stated("ARROW:extension:name") == "pandas.period")
      columns[place].type = CellType::Of("tP:" + stated("ARROW:extension:metadata"));
  }
  return columns;
}

absl::Status ViewBatch(const arrow::RecordBatch& batch, std::span<const int> fields,
                       std::span<TypedColumn> columns) {
  bool is_whole = batch.num_columns() == std::ssize(fields);
  for (int place = 0; is_whole && place < batch.num_columns(); ++place) {
    const arrow::ArrayData& array = *batch.column_data(place);
    TypedColumn& column = columns[fields[place]];
    is_whole = array.length == batch.num_rows() && ViewArray(array, column) && column.IsWhole();
  }
  return is_whole ? absl::OkStatus() : InvalidArgument("the Parquet or Arrow file is damaged");
}

}  // namespace rankbound::server
