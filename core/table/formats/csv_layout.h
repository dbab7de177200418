#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_LAYOUT_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_LAYOUT_H_

#include "absl/status/statusor.h"

#include <span>

#include "core/table/columns/plan.h"
#include "core/table/formats/text_format.h"

namespace rankbound {

// Where the rows of delimited text are, and what their cells are called.
struct CsvLayout {
  // Files that were joined end to end each bring their header.
  bool IsHeader(std::span<const std::string_view> cells) const;

  char delimiter = ',';
  size_t data_offset = 0;
  int64_t data_line = 1;
  size_t width = 0;  // A row has this many cells. Any further ones must be empty.
  TableSample sample;
  std::vector<std::string> header_cells;
};

// Warns, through the context, of lines that it skips and of names that it makes up.
absl::StatusOr<CsvLayout> FindCsvLayout(const TextSample& sample, ReadContext& context);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_LAYOUT_H_
