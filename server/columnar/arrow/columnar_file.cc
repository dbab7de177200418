#include "server/columnar/columnar_file.h"

#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/memory_pool.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "core/base/parallel.h"
#include "core/table/errors.h"
#include "core/table/read_context.h"
#include "core/table/typed/typed_rows.h"
#include "server/columnar/arrow/arrow_views.h"
#include "server/columnar/arrow/charged_pool.h"

namespace rankbound::server {
namespace {

constexpr int64_t kRowsOfABatch = 1 << 16;

// Reads several sources of batches side by side, and adds their rows in the order of the file.
class BatchReader {
 public:
  struct Source {
    std::shared_ptr<arrow::RecordBatchReader> batches;
    int64_t first_row = 0;
  };

  explicit BatchReader(ReadContext& context) : context_(context) {}

  // `mend` may correct the type of a field.
  absl::Status Start(
      const arrow::Schema& schema,
      absl::FunctionRef<void(int, TypedColumn&)> mend = [](int, TypedColumn&) {}) {
    if (schema.num_fields() > context_.limits.max_columns) return TooManyColumns(context_.limits);
    RB_ASSIGN_OR_RETURN(columns_, ColumnsOfSchema(schema));
    for (int field = 0; field < std::ssize(columns_); ++field) mend(field, columns_[field]);
    RB_ASSIGN_OR_RETURN(const std::vector<size_t> used, StartTypedTable(columns_, context_));
    fields_.assign(used.begin(), used.end());
    // To Arrow, an empty list would stand for every field.
    if (fields_.empty()) fields_ = {0};
    return absl::OkStatus();
  }

  // Those that the sources must have, in rising order.
  const std::vector<int>& fields() const { return fields_; }

  // A source that is alone may be of any size, as it is added one batch at a time.
  absl::Status Add(std::vector<Source> sources) {
    // The first rows complete the plan, so nothing is converted beside them.
    while (!has_judged_ && sources.size() > 1) {
      RB_RETURN_IF_ERROR(Add({sources.front()}));
      sources.erase(sources.begin());
    }
    while (blocks_.size() < sources.size()) blocks_.emplace_back(context_.builder.plan());
    std::vector<absl::Status> statuses(sources.size());
    ParallelFor(sources.size(), [&](size_t index) {
      statuses[index] = Convert(sources[index], blocks_[index], /*is_alone=*/sources.size() == 1);
    });
    for (const absl::Status& status : statuses) RB_RETURN_IF_ERROR(status);
    return context_.builder.Append(std::span(blocks_).first(sources.size()));
  }

 private:
  absl::Status Convert(Source& source, Block& block, bool is_alone) {
    std::vector<TypedColumn> columns = columns_;
    block.Reset();
    while (block.status().ok()) {
      RB_RETURN_IF_ERROR(context_.work.Check());
      RB_ASSIGN_OR_RETURN(const auto batch, FromArrow(source.batches->Next()));
      if (batch == nullptr) break;
      const int64_t rows = batch->num_rows();
      if (rows > context_.limits.max_rows - source.first_row) return TooManyRows(context_.limits);
      RB_RETURN_IF_ERROR(ViewBatch(*batch, fields_, columns));
      if (rows > 0 && !has_judged_) {
        JudgeFirstRows(columns, context_);
        has_judged_ = true;
      }
      for (int64_t begin = 0; begin < rows && block.status().ok(); begin += kRowsOfABatch) {
        const int64_t end = std::min(rows, begin + kRowsOfABatch);
        AddTypedRows(columns, begin, end, source.first_row + 1, context_.limits, block);
        source.first_row += end - begin;
        if (!is_alone) continue;
        RB_RETURN_IF_ERROR(context_.builder.Append({&block, 1}));
        block.Reset();
      }
    }
    return absl::OkStatus();
  }

  ReadContext& context_;
  std::vector<TypedColumn> columns_;
  std::vector<int> fields_;
  std::vector<Block> blocks_;
  bool has_judged_ = false;
};

void AddLeaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) AddLeaves(child, leaves);
}

// Mends the two types that Arrow gets wrong.
void TakeTypeOfFile(const parquet::FileMetaData& file, int leaf, TypedColumn& column) {
  if (file.schema()->Column(leaf)->logical_type()->is_interval()) column.type = CellType::Of("tDp");
  // Where a file has none, Arrow makes a dictionary in the order of the rows.
  for (int place = 0; column.is_ordered && place < file.num_row_groups(); ++place) {
    const auto group = file.RowGroup(place);
    column.is_ordered = group->num_rows() == 0 || group->ColumnChunk(leaf)->has_dictionary_page();
  }
}

absl::Status ReadParquet(const std::shared_ptr<arrow::io::BufferReader>& file, ReadContext& context,
                         ChargedPool& pool) {
  parquet::ArrowReaderProperties properties(/*use_threads=*/false);
  properties.set_pre_buffer(false);
  properties.set_batch_size(kRowsOfABatch);
  // Nanoseconds reach only to 2262, and Spark writes 9999-12-31 for an open end.
  properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  RB_RETURN_IF_ERROR(FromArrow(builder.Open(file, parquet::ReaderProperties(&pool))));
  RB_ASSIGN_OR_RETURN(const auto reader,
                      FromArrow(builder.memory_pool(&pool)->properties(properties)->Build()));
  std::shared_ptr<arrow::Schema> schema;
  RB_RETURN_IF_ERROR(FromArrow(reader->GetSchema(&schema)));
  BatchReader batches(context);
  RB_RETURN_IF_ERROR(batches.Start(*schema, [&](int field, TypedColumn& column) {
    if (const auto& stored = reader->manifest().schema_fields[field]; stored.is_leaf())
      TakeTypeOfFile(*reader->parquet_reader()->metadata(), stored.column_index, column);
  }));
  std::vector<int> leaves;
  for (const int field : batches.fields())
    AddLeaves(reader->manifest().schema_fields[field], leaves);

  // Row groups are converted side by side as far as their cells fit in this.
  constexpr int64_t kMostCellsAtOnce = 8 << 20;
  const auto cells_of_a_row = std::max<int64_t>(1, std::ssize(context.builder.plan().columns));
  MemoryCharge charge(context.work, "parsing the table");
  std::vector<BatchReader::Source> sources;
  int64_t rows = 0;
  for (int group = 0; group < reader->num_row_groups(); ++group) {
    const int64_t size = reader->parquet_reader()->metadata()->RowGroup(group)->num_rows();
    if (size < 0 || size > context.limits.max_rows - rows) return TooManyRows(context.limits);
    const auto cells_with_this = [&] {
      return (rows + size - sources.front().first_row) * cells_of_a_row;
    };
    if (!sources.empty() &&
        (sources.size() == 2 * ThreadCount() || cells_with_this() > kMostCellsAtOnce)) {
      RB_RETURN_IF_ERROR(batches.Add(std::exchange(sources, {})));
    }
    RB_ASSIGN_OR_RETURN(auto own, FromArrow(reader->GetRecordBatchReader({group}, leaves)));
    sources.push_back({std::move(own), rows});
    RB_RETURN_IF_ERROR(charge.Cover(
        2 * sizeof(double) *
        std::min(cells_with_this(), std::max(kMostCellsAtOnce, kRowsOfABatch * cells_of_a_row))));
    rows += size;
  }
  return batches.Add(std::move(sources));
}

// Arrow's own file format, which is also Feather's, and its stream.
absl::StatusOr<std::shared_ptr<arrow::RecordBatchReader>> OpenArrow(std::string_view bytes,
                                                                    const std::vector<int>& fields,
                                                                    ChargedPool& pool) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = &pool;
  options.use_threads = false;
  options.included_fields = fields;
  const auto input =
      std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  if (!bytes.starts_with("ARROW1"))
    return FromArrow(arrow::ipc::RecordBatchStreamReader::Open(input, options));
  RB_ASSIGN_OR_RETURN(const auto file,
                      FromArrow(arrow::ipc::RecordBatchFileReader::Open(input, options)));
  auto next = [file, index = 0]() mutable -> arrow::Result<std::shared_ptr<arrow::RecordBatch>> {
    if (index == file->num_record_batches()) return nullptr;
    return file->ReadRecordBatch(index++);
  };
  return FromArrow(arrow::RecordBatchReader::MakeFromIterator(
      arrow::MakeFunctionIterator(std::move(next)), file->schema()));
}

absl::Status ReadArrow(std::string_view bytes, ReadContext& context, ChargedPool& pool) {
  RB_ASSIGN_OR_RETURN(const auto whole, OpenArrow(bytes, {}, pool));
  BatchReader reader(context);
  RB_RETURN_IF_ERROR(reader.Start(*whole->schema()));
  RB_ASSIGN_OR_RETURN(const auto batches, OpenArrow(bytes, reader.fields(), pool));
  return reader.Add({{batches}});
}

absl::Status ReadColumnarFile(std::string_view bytes, ReadContext& context) {
  ChargedPool pool(context.work);
  if (!bytes.starts_with("PAR1")) return ReadArrow(bytes, context, pool);
  try {
    return ReadParquet(
        std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes)), context,
        pool);
  } catch (const parquet::ParquetException& error) {
    return FromArrow(arrow::Status::Invalid(error.what()));
  }
}

}  // namespace

decltype(TableOptions::read_columnar) ColumnarReader() { return ReadColumnarFile; }

}  // namespace rankbound::server
