#ifndef RANKBOUND_CORE_TABLE_OPTIONS_H_
#define RANKBOUND_CORE_TABLE_OPTIONS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/header.h"
#include "core/table/number.h"

namespace rankbound {

struct ReadContext;

enum class ReadAs {
  // Any other word is refused by line.
  kNumber,
  // Text exactly as written, for ids and segments. Only an empty cell is missing: NA is a value.
  kText,
  // Text for labels and features: NA, null, ? and the like are missing.
  kCategory,
  // kNumber, kDate or kCategory, by what the cells hold.
  kInferred,
  // A number that stands for the text, the same for all spellings of it whatever their case, and
  // NaN for a missing cell. It finds repeats among ids without keeping them.
  kHash,
  // As kCategory, after TableOptions::label_map. None, unknown and the like are missing too.
  kLabel,
  // A date or a time, as days since 1970.
  kDate,
  // Any other word is missing.
  kNumberOrMissing,
};

inline bool IsKeptAsNumbers(ReadAs as) {
  return as == ReadAs::kNumber || as == ReadAs::kHash || as == ReadAs::kDate ||
         as == ReadAs::kNumberOrMissing;
}

struct ColumnRequest {
  size_t index = 0;  // In the header.
  ReadAs as = ReadAs::kInferred;
  // A missing cell is refused by line or, under drop_missing, drops its row.
  bool required = false;
  // Unless it is empty, rows that have none of these values here are passed over.
  std::vector<std::string> only = {};
  // If a later part of the table lacks the column, its cells there are missing.
  bool may_be_absent = false;
  // A float32 or a float16 is the number that it prints as, and not its exact value.
  bool as_printed = false;
  // Among numbers, a word of an ordered dictionary stands for its place there. See Column::grades.
  bool takes_grades = false;
};

// Chooses the columns to keep, once the header is known. The table has them in this order. A
// column may be asked for twice.
using ColumnSelector = std::function<absl::StatusOr<std::vector<ColumnRequest>>(const Header&)>;

enum class TableFormat { kCsv, kJson, kLibsvm };
enum class TextEncoding { kUtf8, kUtf16Le, kUtf16Be, kWindows1252 };

// A key of JSON that is a column even if the first rows lack it.
struct LateKey {
  std::string name;
  bool may_be_absent = false;  // Otherwise a table in which no row has it is refused.
};

// What is left unset is worked out from the bytes.
struct TableOptions {
  ColumnSelector select;  // Unset: every column, inferred.
  bool drop_missing = false;

  std::optional<TableFormat> format;
  std::optional<TextEncoding> encoding;
  std::optional<char> delimiter;
  std::optional<DecimalMark> decimal;
  std::optional<bool> has_header;
  std::optional<int64_t> skip_lines;          // Above the header.
  std::vector<std::string> missing_values;    // Further words that stand for a missing cell.
  std::vector<std::string> category_columns;  // Inferred as categories whatever they hold.
  std::vector<LateKey> late_keys;
  std::vector<std::pair<std::string, std::string>>
      label_map;            // A spelling, and what it stands for.
  std::string time_format;  // One that CheckTimeFormat accepts.
  // A row with no value in it is a row of missing cells. Under drop_missing, so is the rest of a
  // row that is too short.
  bool keeps_blank_rows = false;
  // Gives the rows of a whole Parquet or Arrow file to the context. Unset, such a file is refused.
  absl::Status (*read_columnar)(std::string_view bytes, ReadContext& context) = nullptr;
  // Halves the memory of number columns where that loses nothing. See Column::singles.
  bool keeps_singles = false;
  // Puts the cells of LIBSVM into Table::sparse, with no limit on their columns. The header then
  // lists the label alone, though any number can be asked for as a column.
  bool keeps_sparse = false;
  // These two are for `select` to act on: columns with a value to keep, and what becomes of values
  // that differ only by case or spacing.
  std::vector<std::pair<std::string, std::string>> where = {};
  std::optional<bool> joins_spellings = {};
  // Labels that the caller has named as classes. They are not missing, even if they are "None".
  std::vector<std::string> classes = {};
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_OPTIONS_H_
