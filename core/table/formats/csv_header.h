#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_HEADER_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_HEADER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "core/table/formats/csv_records.h"
#include "core/table/options.h"

namespace rankbound {

// The record with which the table starts. Those above it are titles and comments.
struct CsvTop {
  size_t record = 0;
  bool is_header = true;
};

// A header is told from data by its words in columns that hold numbers further down.
absl::StatusOr<CsvTop> FindCsvTop(const CsvStart& start, const TableOptions& options);

// The first name of a header that is written as a comment, as NumPy does.
std::string_view WithoutCommentSign(std::string_view cell);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_HEADER_H_
