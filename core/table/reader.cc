#include "core/table/reader.h"

#include <cmath>

#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/table/text.h"

namespace rankbound {

class TableReader::Pipeline {
 public:
  TableOptions options;
  std::string text;
};

TableReader::TableReader(TableOptions options, const TableLimits&, Work&)
    : pipeline_(new Pipeline{std::move(options)}) {}
TableReader::~TableReader() = default;

absl::Status TableReader::Feed(std::string_view bytes) {
  pipeline_->text += bytes;
  return absl::OkStatus();
}

Table TableReader::TakeRows() { return {}; }

absl::StatusOr<Table> TableReader::Finish() {
  std::erase_if(pipeline_->text, [](char c) { return c == '"' || c == '\r'; });
  std::vector<std::vector<std::string>> rows;
  for (const auto line : absl::StrSplit(pipeline_->text, '\n', absl::SkipEmpty())) {
    rows.push_back(absl::StrSplit(line, ','));
    rows.back().resize(rows.front().size());
  }
  if (rows.size() < 2) return InvalidArgument("the table has no rows");
  const Header header(rows.front());
  std::vector<ColumnRequest> requests;
  for (size_t index = 0; index < header.size(); ++index) requests.push_back({index});
  if (pipeline_->options.select) {
    RB_ASSIGN_OR_RETURN(requests, pipeline_->options.select(header));
  }
  Table table{.row_count = rows.size() - 1};
  table.lines.Set(0, 2);
  for (const ColumnRequest& request : requests) {
    Column column{.name = header.name(request.index)};
    absl::flat_hash_map<std::string, uint32_t> codes;
    bool is_text = request.as == ReadAs::kText || request.as == ReadAs::kCategory;
    for (size_t row = 1; row < rows.size(); ++row) {
      const std::string& cell = rows[row][request.index];
      const bool is_missing = IsMissingMarker(cell);
      const std::optional<double> number = ParseNumber(cell);
      if (is_missing ? request.required : !number && request.as == ReadAs::kNumber) {
        return InvalidArgument("line {}: column {} holds {}", row + 1, Quoted(column.name),
                               Quoted(cell));
      }
      is_text |= !is_missing && !number;
      column.numbers.push_back(number.value_or(NAN));
      if (!is_missing && codes.emplace(cell, codes.size()).second) column.values.push_back(cell);
      column.codes.push_back(is_missing ? Column::kMissing : codes[cell]);
    }
    if (is_text) column.type = ColumnType::kText;
    table.columns.push_back(std::move(column));
  }
  return table;
}

absl::StatusOr<Table> ReadTable(std::string_view bytes, TableOptions options,
                                const TableLimits& limits, Work& work) {
  TableReader reader(std::move(options), limits, work);
  RB_RETURN_IF_ERROR(reader.Feed(bytes));
  return reader.Finish();
}

}  // namespace rankbound
