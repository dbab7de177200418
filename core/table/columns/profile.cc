#include "core/table/columns/profile.h"

#include <cmath>

#include "core/table/number.h"
#include "core/table/text.h"
#include "core/table/times.h"

namespace rankbound {
namespace {

bool IsNumberWithUnit(std::string_view word) {
  constexpr size_t kLongestUnit = 8;
  const size_t unit = word.find_last_of("0123456789") + 1;
  return unit > 0 && unit < word.size() && word.size() - unit <= kLongestUnit &&
         LooksLikeNumber(word.substr(0, unit));
}

}  // namespace

bool LooksLikeNumber(std::string_view cell) {
  double value = 0;
  return ParsePlainNumber(cell, DecimalMark::kPoint, value) || ParseNumber(cell) ||
         ParseNumber(cell, DecimalMark::kComma);
}

std::optional<DecimalMark> ColumnProfile::Mark() const {
  if (needing_point + needing_comma == 0) return std::nullopt;
  return needing_comma > needing_point ? DecimalMark::kComma : DecimalMark::kPoint;
}

ColumnProfile ColumnProfile::Under(std::string_view time_format) const {
  ColumnProfile decided = *this;
  const bool may_be_dates = dates == 0 || dates + undecided_dates == words;
  if (words > 0 && may_be_dates && !time_format.empty() && DaysOfDate(first_word, time_format).ok())
    decided.dates = words;
  return decided;
}

void ColumnProfile::Add(std::string_view cell, const MissingValues& missing) {
  if (double value = 0; ParsePlainNumber(cell, DecimalMark::kPoint, value)) {
    if (missing.Includes(value)) return;
    ++numbers;
    const size_t point = cell.find('.');
    if (point == std::string_view::npos) return;
    const bool may_group_thousands = point + 4 == cell.size() && std::abs(value) >= 1;
    needing_point += !may_group_thousands || !ParseNumber(cell, DecimalMark::kComma);
    return;
  }
  const std::string text = ToUtf8(Trim(cell));
  if (missing.Includes(text, ReadAs::kNumber)) return;
  const bool with_point = ParseNumber(text).has_value();
  const bool with_comma = ParseNumber(text, DecimalMark::kComma).has_value();
  if (with_point || with_comma) {
    ++numbers;
    needing_point += !with_comma;
    needing_comma += !with_point;
    return;
  }
  if (dates + undecided_dates == words) {
    const bool is_date = DaysOfDate(text, "").ok();
    dates += is_date;
    undecided_dates +=
        !is_date && (DaysOfDate(text, "day-first").ok() || DaysOfDate(text, "month-first").ok());
  }
  if (words++ == 0) first_word = text;
  has_varied_words |= text != first_word;
  words_with_unit += IsNumberWithUnit(text);
}

}  // namespace rankbound
