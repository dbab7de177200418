#ifndef RANKBOUND_CORE_TABLE_FORMATS_CSV_RECORDS_H_
#define RANKBOUND_CORE_TABLE_FORMATS_CSV_RECORDS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/formats/text_format.h"
#include "core/table/limits.h"

namespace rankbound {

// One of the first records of delimited text, kept to work out the layout.
struct CsvRecord {
  std::vector<std::string> cells;  // Trimmed UTF-8.
  size_t begin = 0;                // Offsets and lines in the sample, from 0.
  size_t end = 0;
  int64_t line = 0;
  int64_t end_line = 0;
};

struct CsvStart {
  char delimiter = ',';
  std::vector<CsvRecord> records;  // Without the blank ones.
  size_t usual_width = 0;
};

// Reads the first records with the delimiter that cuts them most evenly, unless one is given.
absl::StatusOr<CsvStart> ReadCsvStart(const TextSample& sample, std::optional<char> delimiter,
                                      const TableLimits& limits);

bool AreAllBlank(std::span<const std::string_view> cells);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_FORMATS_CSV_RECORDS_H_
