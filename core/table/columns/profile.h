#ifndef RANKBOUND_CORE_TABLE_COLUMNS_PROFILE_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_PROFILE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/table/columns/missing.h"

namespace rankbound {

// What the first cells of a column look like.
struct ColumnProfile {
  void Add(std::string_view cell, const MissingValues& missing);

  // Numbers with at most a few stray words, which the reader will refuse.
  bool IsNumeric() const { return numbers > 0 && words * (has_varied_words ? 10 : 1) <= numbers; }

  // The one that more of the numbers need, if any needs one.
  std::optional<DecimalMark> Mark() const;

  bool AreDates() const { return numbers == 0 && words > 0 && dates == words; }
  // With the dates that this format decides.
  ColumnProfile Under(std::string_view time_format) const;

  int64_t numbers = 0;
  int64_t needing_point = 0;  // Numbers only with a decimal point: 0.5, but not 1.234.
  int64_t needing_comma = 0;
  int64_t words = 0;
  int64_t words_with_unit = 0;  // 12 kg
  bool has_varied_words = false;
  std::string first_word;
  // Among the words, up to the first that is neither.
  int64_t dates = 0;
  int64_t undecided_dates = 0;        // 03/04/2025
  bool is_declared_category = false;  // By the column's type.
};

// Whether the cell is a number under either decimal mark.
bool LooksLikeNumber(std::string_view cell);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_PROFILE_H_
